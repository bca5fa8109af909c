#include "words/help.h"

#include "print/width.h"
#include "words/commands.h"

#define PAGE_WIDTH 80
#define FLAG_COLUMN 28

const struct cli_command cli_overview = {
	.spec = &(const struct sv_command){0},
	.summary = CLI_SUMMARY,
	.description =
		"Point it at the management cluster or Karmada control plane; it finds its way "
		"into the managed clusters from there. Only reconcile and prune write, and "
		"they ask first. What could not be read is reported as a gap, never as clean.",
	.examples =
		(const struct cli_example[]){
			{"Which clusters are there, and can they be reached?", "clusters"},
			{"What is failing, and why?", "health"},
			{"What was changed by hand in production?", "drift -l env=prod"},
			{"What would these files change?", "diff -f profiles/"},
			{0},
		},
};

const char *const cli_section_titles[SV_SECTION_NONE] = {
	[SV_SECTION_COMMAND] = "Flags",         [SV_SECTION_FLEET] = "Managed clusters",
	[SV_SECTION_OUTPUT] = "Output",         [SV_SECTION_CONNECTION] = "Connection",
	[SV_SECTION_KUBECTL] = "As in kubectl",
};

char *cli_usage(const struct cli_command *command)
{
	const char *arguments = sv_or(command->spec->arguments, "");
	return sv_format(CLI_NAME " %s%s%s [flags]", sv_or(command->spec->name, "COMMAND"),
			 *arguments ? " " : "", arguments);
}

char *cli_flag_synopsis(const struct sv_flag *flag)
{
	struct sv_buffer text = {0};
	if (flag->letter)
		sv_buffer_format(&text, "-%c, ", flag->letter);
	sv_buffer_format(&text, "--%s", flag->name);
	if (flag->kind != SV_FLAG_SWITCH)
		sv_buffer_format(&text, flag->kind == SV_FLAG_OPTIONAL ? "[=%s]" : " %s",
				 sv_or(flag->value, "VALUE"));
	return sv_buffer_take(&text);
}

char *cli_flag_description(const struct cli_command *command, const struct sv_flag *flag)
{
	json_auto_t *choices = cli_flag_choices(command, flag);
	sv_auto_free char *listed = sv_json_join(choices, ", ");
	return sv_format("%s%s%s%s", flag->help, *listed ? ": " : "", listed,
			 flag->kind == SV_FLAG_LIST ? " (repeatable)" : "");
}

const char *cli_exit_statuses_peek(const struct cli_command *command)
{
	if (command->spec->id & SV_WRITERS)
		return "0 done, or nothing to do; 1 declined, or work is left; 2 a gap or an "
		       "error.";
	if (command == &cli_overview || command->spec->id & SV_JUDGES)
		return "0 nothing found; 1 findings; 2 a gap or an error.";
	return NULL;
}

/* Fills one line of text up to the page's width, starting where the cursor is, at the indent. */
static const char *print_filled(struct cli_out *out, const char *text)
{
	size_t length = strcspn(text, "\n"), room = (size_t)(PAGE_WIDTH - out->indent);
	while (length > room) {
		size_t cut = room;
		while (cut && text[cut] != ' ')
			cut--;
		if (!cut)
			cut = strcspn(text, " \n");
		if (cut == length)
			break;
		cli_line(out, CLI_PLAIN, "%.*s", (int)cut, text);
		text += cut + 1;
		length -= cut + 1;
	}
	cli_line(out, CLI_PLAIN, "%.*s", (int)length, text);
	return text + length + (text[length] == '\n');
}

static void print_wrapped(struct cli_out *out, const char *text)
{
	while (*text)
		text = print_filled(out, text);
}

static void start_section(struct cli_out *out, const char *title)
{
	out->indent = 0;
	cli_blank_line(out);
	cli_line(out, CLI_BOLD, "%s:", title);
	out->indent = 2;
}

static void print_term(struct cli_out *out, const char *term, int column, const char *meaning)
{
	int padding = column - out->indent - (int)cli_width(term);
	cli_print(out, CLI_ACCENT, "%s", term);
	if (padding < 2)
		cli_newline(out);
	else
		cli_print(out, CLI_PLAIN, "%*s", padding, "");
	int indent = out->indent;
	out->indent = column;
	print_wrapped(out, meaning);
	out->indent = indent;
}

static void print_flags(struct cli_out *out, const struct cli_command *command,
			const struct cli_flags *flags, enum sv_section section)
{
	sv_auto_buffer names = {0};
	for (size_t i = 0; i < flags->count; i++) {
		const struct sv_flag *flag = flags->all[i];
		if (flag->section != section)
			continue;
		if (!names.length)
			start_section(out, cli_section_titles[section]);
		sv_buffer_format(&names, "%s--%s", names.length ? ", " : "", flag->name);
		if (section == SV_SECTION_KUBECTL)
			continue;
		sv_auto_free char *synopsis = cli_flag_synopsis(flag);
		sv_auto_free char *term = sv_format("%s%s", flag->letter ? "" : "    ", synopsis);
		sv_auto_free char *description = cli_flag_description(command, flag);
		print_term(out, term, FLAG_COLUMN, description);
	}
	if (section == SV_SECTION_KUBECTL)
		print_wrapped(out, sv_buffer_peek(&names));
}

static void print_examples(struct cli_out *out, const struct cli_example *examples)
{
	if (examples)
		start_section(out, "Examples");
	for (const struct cli_example *example = examples; example && example->words; example++) {
		if (example != examples)
			cli_newline(out);
		cli_line(out, CLI_DIM, "# %s", example->purpose);
		cli_line(out, CLI_PLAIN, CLI_NAME " %s", example->words);
	}
}

static void print_commands(struct cli_out *out)
{
	start_section(out, "Commands");
	const struct cli_command *command;
	for (size_t i = 0; (command = cli_command_at_peek(i)); i++)
		print_term(out, command->spec->name, 14, command->summary);
}

void cli_print_help(struct cli_out *out, const struct cli_command *command)
{
	const struct cli_command *topic = command ? command : &cli_overview;
	sv_auto_free char *summary =
		sv_format("%s%s", topic->summary, sv_ends(topic->summary, "?") ? "" : ".");
	print_wrapped(out, summary);
	cli_blank_line(out);
	print_wrapped(out, sv_or(topic->description, ""));
	start_section(out, "Usage");
	sv_auto_free char *usage = cli_usage(topic);
	cli_line(out, CLI_PLAIN, "%s", usage);
	if (!command) {
		cli_line(out, CLI_PLAIN, CLI_NAME " COMMAND --help");
		print_commands(out);
	}
	print_examples(out, topic->examples);
	sv_auto_flags flags = cli_flags_of(command);
	for (enum sv_section section = 0; command && section < SV_SECTION_NONE; section++)
		print_flags(out, command, &flags, section);
	if (cli_exit_statuses_peek(topic)) {
		start_section(out, "Exit status");
		print_wrapped(out, cli_exit_statuses_peek(topic));
	}
}
