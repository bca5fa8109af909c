#include "words/manual.h"

#include "base/file.h"
#include "cli/terminal.h"
#include "words/commands.h"
#include "words/help.h"

/* One line of running text; a blank line in `text` starts a paragraph. */
static void add_text(struct sv_buffer *page, const char *text)
{
	sv_buffer_add(page, "\\&");
	for (const char *at = text; *at; at++) {
		if (*at == '-')
			sv_buffer_add(page, "\\-");
		else if (*at == '\\')
			sv_buffer_add(page, "\\e");
		else if (*at == '\'')
			sv_buffer_add(page, "\\(aq");
		else if (*at == '`')
			sv_buffer_add(page, "\\(ga");
		else if (*at != '\n')
			sv_buffer_add_char(page, *at);
		else if (at[1] != '\n')
			sv_buffer_add(page,
				      at > text && at[-1] == '\n' ? "\n.PP\n\\&" : "\n.br\n\\&");
	}
	sv_buffer_add_char(page, '\n');
}

static void add_section(struct sv_buffer *page, const char *title, const char *text)
{
	sv_buffer_format(page, ".SH \"%s\"\n", title);
	if (text)
		add_text(page, text);
}

static void add_term(struct sv_buffer *page, const char *term, const char *meaning)
{
	sv_buffer_add(page, ".TP\n.B\n");
	add_text(page, term);
	add_text(page, meaning);
}

static void add_flags(struct sv_buffer *page, const struct cli_command *command)
{
	sv_auto_flags flags = cli_flags_of(command);
	add_section(page, "OPTIONS", NULL);
	for (enum sv_section section = 0; section < SV_SECTION_NONE; section++) {
		bool titled = section == SV_SECTION_COMMAND;
		for (size_t i = 0; i < flags.count; i++) {
			if (flags.all[i]->section != section)
				continue;
			if (!titled)
				sv_buffer_format(page, ".SS \"%s\"\n", cli_section_titles[section]);
			titled = true;
			sv_auto_free char *synopsis = cli_flag_synopsis(flags.all[i]);
			sv_auto_free char *meaning = cli_flag_description(command, flags.all[i]);
			add_term(page, synopsis, meaning);
		}
	}
}

static void add_commands(struct sv_buffer *page)
{
	add_section(page, "COMMANDS",
		    "Each has a page of its own, such as kubectl-sveltos-drift(1).");
	const struct cli_command *command;
	for (size_t i = 0; (command = cli_command_at_peek(i)); i++)
		add_term(page, command->spec->name, command->summary);
}

static void add_examples(struct sv_buffer *page, const struct cli_example *examples)
{
	if (examples)
		add_section(page, "EXAMPLES", NULL);
	for (const struct cli_example *example = examples; example && example->words; example++) {
		sv_auto_free char *line = sv_format(CLI_NAME " %s", example->words);
		add_term(page, line, example->purpose);
	}
}

static bool write_page(const char *directory, const struct cli_command *topic, struct sv_error *err)
{
	sv_auto_free char *name = sv_format("kubectl-sveltos%s%s", topic->spec->name ? "-" : "",
					    sv_or(topic->spec->name, ""));
	sv_auto_free char *usage = cli_usage(topic);
	sv_auto_buffer page = {0};
	sv_buffer_format(&page, ".TH %s 1 \"\" \"kubectl-sveltos " SV_VERSION "\"\n.nh\n.ad l\n",
			 name);
	sv_buffer_format(&page, ".SH NAME\n%s \\- ", name);
	add_text(&page, topic->summary);
	add_section(&page, "SYNOPSIS", usage);
	add_section(&page, "DESCRIPTION", sv_or(topic->description, topic->summary));
	if (topic->spec->name)
		add_flags(&page, topic);
	else
		add_commands(&page);
	add_examples(&page, topic->examples);
	if (cli_exit_statuses_peek(topic))
		add_section(&page, "EXIT STATUS", cli_exit_statuses_peek(topic));
	add_section(&page, "SEE ALSO", topic->spec->name ? "kubectl-sveltos(1)" : "kubectl(1)");
	sv_auto_free char *path = sv_format("%s/%s.1", directory, name);
	return sv_file_write(path, page.data, page.length, 0644, err);
}

int cli_write_manual(const char *directory)
{
	sv_auto_error err = {0};
	bool written =
		sv_directory_make(directory, &err) && write_page(directory, &cli_overview, &err);
	for (size_t i = 0; written && cli_command_at_peek(i); i++)
		written = write_page(directory, cli_command_at_peek(i), &err);
	if (!written)
		cli_complain("%s", err.text);
	return written ? 0 : CLI_EXIT_TROUBLE;
}
