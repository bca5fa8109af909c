#include "commands/prune/targets.h"

#include "base/pool.h"
#include "base/text.h"
#include "change/backup.h"
#include "change/deletion.h"
#include "report/mask.h"

/* A connection to a managed cluster or to the management cluster. */
struct link {
	struct sv_cluster_client *client;
	struct sv_lease lease;
	struct sv_api *api;
	struct sv_error error;
};

static struct link link_open(struct sv_run *run, const struct sv_cluster *cluster)
{
	struct link link = {0};
	if (cluster) {
		link.client = sv_cluster_client_new(&run->access, cluster);
		link.api = sv_client_api_peek(link.client, NULL, &link.error);
	} else {
		link.lease = sv_cache_lease(run->access.cache);
		link.api = link.lease.api;
	}
	return link;
}

static void link_close(struct link *link)
{
	sv_cluster_client_free(link->client);
	sv_lease_return(&link->lease);
	sv_error_clear(&link->error);
}

static const struct sv_cluster *cluster_of(const struct sv_run *run, const json_t *deletion)
{
	sv_auto_free char *namespace = sv_copy(sv_text_at(deletion, "cluster"));
	char *name = strchr(namespace, '/');
	if (!name || sv_true_at(deletion, "inManagement"))
		return NULL;
	*name++ = '\0';
	return sv_fleet_cluster_peek(run->fleet, sv_text_at(deletion, "clusterType"), namespace,
				     name);
}

struct sv_prune_targets sv_prune_targets_of(struct sv_run *run, json_t *deletions)
{
	struct sv_prune_targets targets = {run};
	sv_json_each(deletion, deletions) {
		const struct sv_cluster *cluster = cluster_of(run, deletion);
		if (!cluster && !sv_true_at(deletion, "inManagement")) {
			sv_deletion_settle(deletion, "Changed",
					   "its cluster is no longer registered");
			continue;
		}
		sv_auto_free char *name = cluster ? sv_format("%s_%s_%s", cluster->type,
							      cluster->namespace, cluster->name)
						  : sv_copy("management");
		struct sv_prune_target *target = sv_map_get_peek(&targets.all, name);
		if (!target) {
			target = sv_alloc(1, sizeof(*target));
			*target = (struct sv_prune_target){cluster, sv_copy(name), json_array()};
			sv_map_put(&targets.all, name, target);
		}
		json_array_append(target->deletions, deletion);
	}
	return targets;
}

static void target_free(void *value)
{
	struct sv_prune_target *target = value;
	json_decref(target->deletions);
	json_decref(target->live);
	free(target->name);
	free(target);
}

void sv_prune_targets_clear(struct sv_prune_targets *targets)
{
	sv_map_clear(&targets->all, target_free);
}

/* Rechecks on the first pass, and deletes on the second. */
static void attend(void *context, size_t index)
{
	const struct sv_prune_targets *targets = context;
	struct sv_prune_target *target = targets->all.values[index];
	sv_auto(link_close) struct link link = link_open(targets->run, target->cluster);
	if (!link.api) {
		sv_json_each(deletion, target->deletions) {
			if (sv_deletion_is_open(deletion))
				sv_deletion_settle(deletion, "Failed", "%s", link.error.text);
		}
	} else if (!target->live) {
		sv_deletions_order(target->deletions);
		target->live = sv_deletions_recheck(link.api, target->deletions);
	} else {
		sv_deletions_send(link.api, target->deletions, target->live,
				  targets->run->cancelled);
	}
}

static void deliver_events(void *context)
{
	sv_run_deliver(((struct sv_prune_targets *)context)->run);
}

static bool save(const struct sv_prune_target *target, char **directory, struct sv_error *err)
{
	json_auto_t *objects = json_array();
	for (size_t i = json_array_size(target->live); i > 0; i--) {
		json_t *object = json_array_get(target->live, i - 1);
		if (!json_is_null(object))
			json_array_append(objects, object);
	}
	if (!json_array_size(objects))
		return true;
	if (!*directory)
		*directory = sv_backup_directory(err);
	sv_auto_free char *path =
		*directory ? sv_backup_write(*directory, target->name, objects, err) : NULL;
	sv_json_each(deletion, target->deletions) {
		if (sv_deletion_is_open(deletion))
			sv_json_set_text(deletion, "savedIn", path);
	}
	return path;
}

bool sv_prune_targets_delete(struct sv_prune_targets *targets, struct sv_error *err)
{
	struct sv_run *run = targets->run;
	sv_pool_run(targets->all.count, run->concurrency, attend, deliver_events, targets);
	sv_auto_free char *directory = NULL;
	for (size_t i = 0; i < targets->all.count; i++) {
		if (!save(targets->all.values[i], &directory, err))
			return sv_fail_within(
				err,
				"nothing was deleted, as the objects could not be saved first");
	}
	if (!directory)
		return true;
	/* At once, in case this process does not live to print its report. */
	sv_run_notice(run, "saved what is being deleted in %s; it holds any Secrets unmasked",
		      directory);
	sv_pool_run(targets->all.count, run->concurrency, attend, deliver_events, targets);
	return true;
}

static bool is_plain(struct sv_run *run, const json_t *deletion, const json_t *live)
{
	const json_t *spec = NULL;
	for (size_t i = 0; i < run->fleet->profile_count; i++)
		if (sv_equal(run->fleet->profiles[i]->id, sv_text_at(deletion, "profile")))
			spec = run->fleet->profiles[i]->spec;
	return sv_equal(sv_object_kind(live), "Classifier") ||
	       sv_source_is_plain(run->access.cache, spec, live);
}

json_t *sv_prune_show(struct sv_run *run, json_t *deletion)
{
	sv_auto(link_close) struct link link = link_open(run, cluster_of(run, deletion));
	json_auto_t *live =
		link.api ? sv_api_get(link.api, sv_ref_from_json(sv_at(deletion, "object")),
				      &link.error)
			 : NULL;
	if (!live)
		return NULL;
	sv_auto_mask mask = {0};
	if (!run->show_secrets)
		sv_mask_add_unrendered(&mask, live, is_plain(run, deletion, live), run->secrets);
	if (mask.note)
		sv_json_add_unique(sv_json_ensure_array_peek(deletion, "notes"), mask.note);
	json_auto_t *restorable = sv_backup_restorable(live);
	return sv_mask_object(&mask, restorable);
}
