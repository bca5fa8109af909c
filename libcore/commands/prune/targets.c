#include "commands/prune/targets.h"

#include "change/backup.h"
#include "report/mask.h"
#include "scan/jobs.h"

struct prune_target {
	const struct sv_cluster *cluster; /* NULL for the management cluster */
	char *name;
	struct sv_deletions deletions;
};

static void target_free(void *value)
{
	struct prune_target *target = value;
	sv_deletions_clear(&target->deletions);
	free(target->name);
	free(target);
}

static void targets_clear(struct sv_map *targets)
{
	sv_map_clear(targets, target_free);
}

static const struct sv_cluster *cluster_of(const struct sv_scan *scan, struct sv_place place)
{
	if (place.in_management)
		return NULL;
	sv_auto_free char *namespace = sv_copy(place.cluster);
	char *name = strchr(namespace, '/');
	if (!name)
		return sv_members_find_peek(&scan->members, place.cluster);
	*name++ = '\0';
	return sv_fleet_cluster_peek(scan->fleet, place.cluster_type, namespace, name);
}

static void assign(struct sv_map *targets, const struct sv_scan *scan, struct sv_finding *deletion)
{
	const struct sv_cluster *cluster = cluster_of(scan, deletion->place);
	if (!cluster && !deletion->place.in_management) {
		if (!deletion->verdict)
			sv_finding_settle(deletion, SV_CHANGED_MEANWHILE,
					  "its cluster is no longer registered");
		return;
	}
	sv_auto_free char *name =
		cluster ? sv_format("%s_%s%s%s", cluster->type, cluster->namespace,
				    *cluster->namespace ? "_" : "", cluster->name)
			: sv_copy("management");
	struct prune_target *target = sv_map_get_peek(targets, name);
	if (!target) {
		target = sv_alloc(1, sizeof(*target));
		*target = (struct prune_target){cluster, sv_copy(name)};
		sv_map_put(targets, name, target);
	}
	*SV_APPEND(target->deletions.all, target->deletions.count) = deletion;
}

/* Rechecks on the first pass, and deletes on the second. */
static void recheck_or_delete(struct sv_job *job)
{
	struct prune_target *target = job->item;
	struct sv_deletions *deletions = &target->deletions;
	sv_auto_error err = {0};
	struct sv_api *api = sv_job_api_peek(job, &err);
	if (api && !deletions->live)
		sv_deletions_recheck(api, deletions);
	else if (api)
		sv_deletions_send(api, deletions, job->scan->run->cancelled);
	for (size_t i = 0; !api && i < deletions->count; i++)
		if (!deletions->all[i]->verdict)
			sv_finding_settle(deletions->all[i], SV_CHANGE_FAILED, "%s", err.text);
}

static void run_pass(struct sv_scan *scan, const struct sv_map *targets)
{
	struct sv_tasks tasks = {0};
	for (size_t i = 0; i < targets->count; i++) {
		struct prune_target *target = targets->values[i];
		sv_tasks_add(&tasks, target->cluster, target);
	}
	sv_scan_each(scan, tasks, (struct sv_work){recheck_or_delete});
}

static bool save(const struct prune_target *target, char **directory, struct sv_error *err)
{
	const struct sv_deletions *deletions = &target->deletions;
	json_auto_t *objects = json_array();
	for (size_t i = json_array_size(deletions->live); i > 0; i--) {
		json_t *object = json_array_get(deletions->live, i - 1);
		if (!json_is_null(object))
			json_array_append(objects, object);
	}
	if (!json_array_size(objects))
		return true;
	if (!*directory)
		*directory = sv_backup_directory(err);
	sv_auto_free char *path =
		*directory ? sv_backup_write(*directory, target->name, objects, err) : NULL;
	for (size_t i = 0; i < deletions->count; i++)
		if (!deletions->all[i]->verdict)
			sv_json_set_text(deletions->all[i]->details, "savedIn", path);
	return path;
}

bool sv_prune_delete(struct sv_scan *scan, struct sv_deletions deletions, struct sv_error *err)
{
	sv_auto(targets_clear) struct sv_map targets = {0};
	/* The settled ones too: one that stays keeps its Namespace or CRD from being deleted. */
	for (size_t i = 0; i < deletions.count; i++)
		assign(&targets, scan, deletions.all[i]);
	run_pass(scan, &targets);
	sv_auto_free char *directory = NULL;
	for (size_t i = 0; i < targets.count; i++)
		if (!save(targets.values[i], &directory, err))
			return sv_fail_within(
				err,
				"nothing was deleted, as the objects could not be saved first");
	if (!directory)
		return true;
	/* At once, in case this process does not live to print its report. */
	sv_emit_notice(scan->run->emitter,
		       "saved what is being deleted in %s; it holds any Secrets unmasked",
		       directory);
	sv_scan_allow_writes(scan);
	run_pass(scan, &targets);
	return true;
}

static bool is_plain(const struct sv_scan *scan, const struct sv_finding *deletion,
		     const json_t *live)
{
	const struct sv_profile *profile =
		sv_fleet_profile_by_id_peek(scan->fleet, deletion->place.profile);
	/* Karmada renders nothing, so only a Secret holds a Secret's values. */
	return sv_equal(sv_object_kind(live), "Classifier") ||
	       sv_equal(deletion->place.cluster_type, SV_MEMBER_TYPE) ||
	       sv_source_is_plain(scan->access.cache, profile ? profile->spec : NULL, live);
}

void sv_prune_add_manifest(struct sv_scan *scan, const struct sv_finding *deletion, json_t *item)
{
	struct sv_job job = {scan, cluster_of(scan, deletion->place)};
	sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
		sv_cluster_client_new(&scan->access, job.cluster);
	job.client = client;
	sv_auto_error ignored = {0}; /* the recheck reports it */
	struct sv_api *api = sv_job_api_peek(&job, &ignored);
	json_auto_t *live = api ? sv_api_get(api, deletion->place.object, &ignored) : NULL;
	if (!live)
		return;
	sv_auto_mask mask = {0};
	if (!scan->options.show_secrets)
		sv_mask_add_unrendered(&mask, live, is_plain(scan, deletion, live),
				       scan->access.options.secrets);
	if (mask.note)
		sv_details_note(item, "%s", mask.note);
	json_auto_t *restorable = sv_backup_restorable(live);
	json_object_set_new(item, "manifest", sv_mask_object(&mask, restorable));
}
