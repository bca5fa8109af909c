#include "change/backup.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "doc/object.h"
#include "doc/yaml.h"

char *sv_backup_directory(struct sv_error *err)
{
	const char *state = getenv("XDG_STATE_HOME");
	const char *base = sv_or(state, getenv("HOME"));
	if (sv_empty(base)) {
		sv_error_set(err, SV_IO,
			     "there is no place to save them; set HOME or XDG_STATE_HOME");
		return NULL;
	}
	sv_auto_free char *parent = sv_format("%s%s/kubectl-sveltos/pruned", base,
					      sv_empty(state) ? "/.local/state" : "");
	if (!sv_directory_make(parent, err))
		return NULL;
	sv_auto_free char *now = sv_time_format(sv_now());
	char *directory = sv_format("%s/%.13s%.2s%.2sZ-XXXXXX", parent, now, now + 14, now + 17);
	if (mkdtemp(directory))
		return directory;
	sv_file_error(err, "create a directory in", parent);
	free(directory);
	return NULL;
}

static void drop(json_t *object, const char *const *keys)
{
	for (; *keys; keys++)
		json_object_del(object, *keys);
}

#define drop_keys(object, ...) drop(object, (const char *const[]){__VA_ARGS__, NULL})

/* The server derives these from a Job's UID, and refuses them with another. */
static void drop_job_selector(json_t *job)
{
	if (sv_true_at(job, "spec", "manualSelector"))
		return;
	drop_keys(sv_at(job, "spec"), "selector");
	json_t *labels[] = {sv_at(job, "metadata", "labels"),
			    sv_at(job, "spec", "template", "metadata", "labels")};
	for (size_t i = 0; i < SV_COUNT(labels); i++)
		drop_keys(labels[i], "controller-uid", "batch.kubernetes.io/controller-uid");
}

json_t *sv_backup_restorable(const json_t *live)
{
	json_t *copy = json_deep_copy(live);
	drop_keys(copy, "status");
	/* With an owner that is gone, the garbage collector would delete it again. */
	drop_keys(sv_at(copy, "metadata"), "uid", "resourceVersion", "generation",
		  "creationTimestamp", "managedFields", "selfLink", "ownerReferences");
	if (sv_object_is(copy, "batch", "Job"))
		drop_job_selector(copy);
	if (sv_object_is(copy, "", "PersistentVolume"))
		drop_keys(sv_at(copy, "spec", "claimRef"), "uid", "resourceVersion");
	return copy;
}

char *sv_backup_write(const char *directory, const char *name, const json_t *objects,
		      struct sv_error *err)
{
	sv_auto_buffer text = {0};
	sv_json_each(object, objects) {
		json_auto_t *restorable = sv_backup_restorable(object);
		sv_buffer_add(&text, "---\n");
		sv_yaml_write(&text, restorable, SV_YAML_UNFOLDED);
	}
	sv_auto_free char *safe_name = sv_percent_encode(name);
	char *path = sv_format("%s/%s.yaml", directory, safe_name);
	if (sv_file_write(path, sv_buffer_peek(&text), text.length, 0600, err))
		return path;
	free(path);
	return NULL;
}
