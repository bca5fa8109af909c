/* A local directory in place of a Flux artifact, less what Flux's source controller leaves out. */
#include <fnmatch.h>

#include "base/file.h"
#include "base/text.h"
#include "desired/files/tree.h"

static const char version_control[] = ".git\n.gitignore\n.gitmodules\n.gitattributes\n";
/* Flux's default exclusions, which spec.ignore replaces. */
static const char clutter[] =
	"*.jpg\n*.jpeg\n*.gif\n*.png\n*.wmv\n*.flv\n*.tar.gz\n*.zip\n"
	".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\n"
	"cloudbuild.yaml\ncodeship-services.yml\ncodeship-steps.yml\n"
	".goreleaser.yml\n.sops.yaml\n.flux.yaml\n";

#define MAX_WILD_STEPS 4

struct packing {
	struct sv_tree *tree;
	json_t *rules;      /* the defaults, then each .sourceignore */
	json_t *last_rules; /* spec.ignore */
};

/* Each line in gitignore's syntax becomes {steps, keeps, directory}. */
static void add_rules(json_t *rules, const char *base, const char *text)
{
	json_auto_t *lines = sv_json_split(text, '\n');
	sv_json_each(entry, lines) {
		const char *line = sv_json_text_peek(entry);
		if (*line == '#')
			continue;
		bool keeps = *line == '!';
		line += keeps;
		const char *slash = strchr(line, '/');
		sv_auto_free char *pattern =
			sv_format("%s/%s/%s", base, slash && slash[1] ? "" : "**", line);
		json_array_append_new(rules,
				      json_pack("{sosbsb}", "steps", sv_json_split(pattern, '/'),
						"keeps", keeps, "directory", sv_ends(line, "/")));
	}
}

struct attempt {
	const json_t *pattern;
	const json_t *path;
	bool needs_directory;
};

/* A rule that matches a directory matches all below it. */
static bool matches(const struct attempt *attempt, size_t step, size_t at, unsigned wild)
{
	size_t depth = json_array_size(attempt->path);
	for (; step < json_array_size(attempt->pattern); step++, at++) {
		const char *glob = sv_json_text_peek(json_array_get(attempt->pattern, step));
		if (sv_equal(glob, "**")) {
			while (at < depth && wild < MAX_WILD_STEPS) {
				if (matches(attempt, step + 1, at++, wild + 1))
					return true;
			}
			return false;
		}
		if (at == depth ||
		    fnmatch(glob, sv_json_text_peek(json_array_get(attempt->path, at)), 0) != 0)
			return false;
	}
	return !attempt->needs_directory || at < depth;
}

static bool is_ignored(const json_t *rules, const json_t *path, bool ignored)
{
	sv_json_each(rule, rules) {
		struct attempt attempt = {sv_at(rule, "steps"), path,
					  sv_true_at(rule, "directory")};
		if (matches(&attempt, 0, 0, 0))
			ignored = !sv_true_at(rule, "keeps");
	}
	return ignored;
}

static bool read_rules(struct packing *packing, const char *directory, const char *relative,
		       struct sv_error *err)
{
	sv_auto_free char *path = sv_format("%s/.sourceignore", directory);
	sv_auto_buffer text = {0};
	if (sv_file_exists(path) && !sv_file_read(path, SV_TREE_MAX_BYTES, &text, err))
		return false;
	add_rules(packing->rules, relative, sv_buffer_peek(&text));
	return true;
}

static bool pack(void *context, struct sv_walk_entry *entry, struct sv_error *err)
{
	struct packing *packing = context;
	/* Ignored directories are entered too: a later rule can bring back what is in them. */
	if (entry->type == SV_WALK_DIRECTORY) {
		entry->skip = sv_equal(entry->name, ".git");
		return entry->skip || read_rules(packing, entry->path, entry->relative, err);
	}
	json_auto_t *path = sv_json_split(entry->relative, '/');
	if (entry->type != SV_WALK_FILE ||
	    is_ignored(packing->last_rules, path, is_ignored(packing->rules, path, false)))
		return true;
	sv_auto_buffer content = {0};
	return sv_file_read(entry->path, SV_TREE_MAX_BYTES, &content, err) &&
	       sv_tree_add(packing->tree, entry->relative, sv_buffer_peek(&content), content.length,
			   err);
}

bool sv_tree_add_checkout(struct sv_tree *tree, const char *directory, const char *ignore,
			  struct sv_error *err)
{
	json_auto_t *rules = json_array();
	json_auto_t *last_rules = json_array();
	add_rules(rules, "", version_control);
	add_rules(ignore ? last_rules : rules, "", ignore ? ignore : clutter);
	struct packing packing = {tree, rules, last_rules};
	return read_rules(&packing, directory, "", err) &&
	       sv_directory_walk(directory, pack, &packing, err);
}
