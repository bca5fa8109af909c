#include "run/prune/targets.h"

#include "base/pool.h"
#include "base/text.h"
#include "change/backup.h"
#include "change/deletion.h"
#include "doc/mask.h"
#include "fleet/spec_secrets.h"
#include "inventory/stamps.h"

/* A connection to a managed cluster or to the management cluster. */
struct link {
	struct sv_visit *visit;
	struct sv_lease lease;
	struct sv_api *api;
	struct sv_error error;
};

static struct link link_open(struct sv_run *run, const struct sv_cluster *cluster)
{
	struct link link = {0};
	if (cluster) {
		link.visit = sv_visit_begin(&run->access, cluster);
		link.api = sv_visit_api_peek(link.visit, NULL, &link.error);
	} else {
		link.lease = sv_store_lease(run->access.store);
		link.api = link.lease.api;
	}
	return link;
}

static void link_close(struct link *link)
{
	sv_visit_end(link->visit);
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

/* With its profile gone, only a source that is still there, and plain, rules copies out. */
static bool has_plain_source(struct sv_store *store, const json_t *live)
{
	struct sv_ref reference = sv_stamps_read(live).reference;
	if (!sv_equal(reference.kind, "ConfigMap"))
		return false;
	reference.api_version = "v1";
	sv_auto_error ignored = {0};
	const json_t *source = sv_store_get_peek(store, reference, &ignored);
	return source && !sv_object_has_annotation(source, SV_KEY("template")) &&
	       !sv_object_has_annotation(source, SV_KEY("lua"));
}

/* No longer rendered, so nothing has registered what it took from a Secret. */
static bool may_hold_copies(struct sv_run *run, const json_t *deletion, const json_t *live)
{
	if (sv_equal(sv_object_kind(live), "Classifier"))
		return false;
	if (sv_equal(sv_text_at(deletion, "verdict"), "LeftoverRecord") ||
	    sv_starts(sv_text_at(deletion, "source"), "Secret "))
		return true;
	for (size_t i = 0; i < run->fleet->profile_count; i++) {
		const struct sv_profile *profile = run->fleet->profiles[i];
		if (profile->object && sv_equal(profile->id, sv_text_at(deletion, "profile")))
			return sv_spec_spreads_secrets(profile->spec);
	}
	return !has_plain_source(run->access.store, live);
}

json_t *sv_prune_show(struct sv_run *run, const json_t *deletion)
{
	sv_auto(link_close) struct link link = link_open(run, cluster_of(run, deletion));
	json_auto_t *live =
		link.api ? sv_api_get(link.api, sv_ref_from_json(sv_at(deletion, "object")),
				      &link.error)
			 : NULL;
	if (!live)
		return NULL;
	if (!run->show_secrets && !sv_object_is(live, "", "Secret") &&
	    may_hold_copies(run, deletion, live))
		return sv_json_string(
			"its content may hold Secret values; --show-secrets shows it");
	json_auto_t *restorable = sv_backup_restorable(live);
	return run->show_secrets ? json_incref(restorable) : sv_mask_copy(restorable);
}
