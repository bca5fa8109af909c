#include "desired/files/revision.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

#define PARTING "..."

/* What it printed, without the last newline. A status other than 0 is SV_INVALID. */
static char *run_git(const struct sv_revision *revision, const char *const *argv,
		     const char *const *environment, struct sv_error *err)
{
	sv_auto_process git = {argv, environment, .cancelled = revision->cancelled};
	if (!sv_process_run(&git, err))
		return NULL;
	if (git.status == 0)
		return sv_copy_bytes(sv_buffer_peek(&git.output),
				     git.output.length - sv_ends(git.output.data, "\n"));
	sv_auto_free char *complaint = sv_trim(sv_buffer_peek(&git.errors));
	sv_error_set(err, SV_INVALID, "git: %s", complaint);
	return NULL;
}

#define GIT(revision, directory, err, ...)                                                         \
	run_git(revision, SV_WORDS("git", "-C", directory, __VA_ARGS__), NULL, err)

static char *find_commit(struct sv_revision *revision, const char *top, struct sv_error *err)
{
	bool wants_parting = sv_ends(revision->name, PARTING);
	int length = (int)(strlen(revision->name) - (wants_parting ? strlen(PARTING) : 0));
	sv_auto_free char *name = sv_format("%.*s^{commit}", length, revision->name);
	sv_auto_free char *commit =
		GIT(revision, top, err, "rev-parse", "--verify", "--end-of-options", name);
	if (!commit && err->code == SV_INVALID)
		sv_error_set(err, SV_INVALID,
			     "the repository in %s has no such commit; fetch it, as a shallow "
			     "clone lacks most",
			     top);
	if (!commit)
		return NULL;
	sv_auto_error unrelated = {0};
	sv_auto_free char *parting = GIT(revision, top, &unrelated, "merge-base", commit, "HEAD");
	if (wants_parting && !parting)
		sv_error_set(err, SV_INVALID,
			     "in %s it shares no commit with HEAD; fetch the history of both", top);
	revision->is_ahead |= !wants_parting && parting && !sv_equal(parting, commit);
	return sv_copy(wants_parting ? parting : commit);
}

/*
 * `git archive` would leave out and rewrite files as .gitattributes says. A checkout, with an index
 * of its own, gives them as the user's working tree would.
 */
static bool check_out(const struct sv_revision *revision, const char *top, const char *commit,
		      const char *copy, struct sv_error *err)
{
	sv_auto_free char *index = sv_format("GIT_INDEX_FILE=%s.index", copy);
	const char *const *argv =
		SV_WORDS("git", "-C", top, "--work-tree", copy, "-c", "core.splitIndex=false", "-c",
			 "core.fsmonitor=false", "read-tree", "--reset", "-u",
			 "--no-recurse-submodules", commit);
	sv_auto_free char *output =
		sv_directory_make(copy, err) ? run_git(revision, argv, SV_WORDS(index), err) : NULL;
	return output != NULL;
}

static const char *copy_peek(struct sv_revision *revision, const char *top, struct sv_error *err)
{
	if (sv_at(revision->copies, top))
		return sv_text_at(revision->copies, top);
	if (!revision->copies) {
		revision->copies = json_object();
		revision->scratch = sv_directory_temporary(err);
	}
	sv_auto_free char *scratch = revision->scratch ? realpath(revision->scratch, NULL) : NULL;
	sv_auto_free char *commit = scratch ? find_commit(revision, top, err) : NULL;
	if (!commit)
		return NULL;
	sv_auto_free char *copy = sv_format("%s/%zu", scratch, json_object_size(revision->copies));
	if (!check_out(revision, top, commit, copy, err))
		return NULL;
	json_object_set_new_nocheck(revision->copies, top, json_string_nocheck(copy));
	return sv_text_at(revision->copies, top);
}

/* How much of `path` names a directory that exists. */
static size_t directory_length(const char *path)
{
	for (size_t length = strlen(path); length; length--) {
		sv_auto_free char *start = sv_copy_bytes(path, length);
		if ((!path[length] || path[length - 1] == '/') && sv_file_is_directory(start))
			return length;
	}
	return 0;
}

char *sv_revision_path(struct sv_revision *revision, const char *path, struct sv_error *err)
{
	size_t length = directory_length(path);
	sv_auto_free char *directory = length ? sv_copy_bytes(path, length) : sv_copy(".");
	sv_auto_free char *top = GIT(revision, directory, err, "rev-parse", "--show-toplevel");
	sv_auto_free char *prefix =
		top ? GIT(revision, directory, err, "rev-parse", "--show-prefix") : NULL;
	if (!prefix) {
		sv_error_wrap(err, "%s", path);
		return NULL;
	}
	const char *copy = copy_peek(revision, top, err);
	return copy ? sv_format("%s/%s%s", copy, prefix, path + length) : NULL;
}

void sv_revision_clear(struct sv_revision *revision)
{
	sv_directory_discard(&revision->scratch);
	json_decref(revision->copies);
}
