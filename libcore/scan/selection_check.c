/* A selection that names nothing is a typing mistake, and must not pass for a clean fleet. */
#include "base/pool.h"
#include "base/text.h"
#include "fleet/identity.h"
#include "live/records.h"
#include "scan/run.h"

/* Asks the clusters about what nothing that was examined has matched. */
struct inquiry {
	const struct sv_run *run;
	struct sv_records *records;
	atomic_bool undecided; /* some cluster would not say whether it has the namespace */
};

/* With KIND/NAME it is those that must match, and a cluster-scoped one does in any namespace. */
static bool namespace_is_unknown(const struct sv_selection *selection)
{
	return selection->namespace && !selection->namespace_matched && !selection->objects.count;
}

/* A KIND/NAME that nothing matches may be in another shard, but not if its kind is misspelt. */
static const struct sv_pattern *unknown_kind_peek(const struct sv_selection *selection)
{
	for (size_t i = 0; i < selection->objects.count; i++) {
		const struct sv_pattern *object = &selection->objects.all[i];
		if (object->kind && !object->matched && !object->kind_exists)
			return object;
	}
	return sv_patterns_unmatched_peek(&selection->kinds);
}

static bool is_settled(const struct sv_selection *selection)
{
	return !namespace_is_unknown(selection) && !unknown_kind_peek(selection);
}

static bool is_sharded(const struct sv_run *run)
{
	/* Karmada's bindings are all matched before they are dealt out. */
	return run->selection->shard_count > 1 && run->fleet->installed;
}

static void offer_kinds(struct sv_selection *selection, struct sv_api *api)
{
	sv_auto_error ignored = {0};
	const struct sv_kinds *kinds =
		unknown_kind_peek(selection) ? sv_api_kinds_peek(api, &ignored) : NULL;
	for (size_t i = 0; kinds && i < kinds->count; i++)
		sv_selects_kind(selection, kinds->kinds[i].api_version, kinds->kinds[i].kind);
}

/* False when the cluster gives no answer. */
static bool ask_for_namespace(struct sv_selection *selection, struct sv_api *api)
{
	sv_auto(sv_call_clear) struct sv_call call = {
		SV_GET, {"v1", "Namespace", "", selection->namespace}, .metadata_only = true};
	if (sv_api_call(api, &call, 1))
		selection->namespace_matched = true;
	return call.error.code == SV_OK || call.error.code == SV_NOT_FOUND;
}

static bool records_namespace(const json_t *record, const char *namespace)
{
	sv_json_each(item, record)
		if (records_namespace(item, namespace))
			return true;
	sv_json_each_member(key, member, record)
		if (records_namespace(member, namespace))
			return true;
	return sv_equal(sv_text_at(record, "namespace"), namespace);
}

static void ask_cluster(void *context, size_t index)
{
	struct inquiry *inquiry = context;
	struct sv_selection *selection = inquiry->run->selection;
	const struct sv_cluster *cluster = inquiry->run->fleet->clusters[index];
	if (!(cluster->selected || is_sharded(inquiry->run)) || is_settled(selection))
		return;
	sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
		sv_cluster_client_new(&inquiry->run->access, cluster);
	sv_auto_error ignored = {0};
	struct sv_api *api = sv_client_api_peek(client, NULL, &ignored);
	if (api)
		offer_kinds(selection, api);
	if (!namespace_is_unknown(selection) || (api && ask_for_namespace(selection, api)))
		return;
	json_auto_t *record = sv_records_of_cluster(inquiry->records, cluster, &ignored);
	if (records_namespace(record, selection->namespace) ||
	    sv_json_has_text(cluster->namespaces, selection->namespace))
		selection->namespace_matched = true;
	inquiry->undecided = true;
}

static void ask_management(const struct sv_run *run)
{
	struct sv_selection *selection = run->selection;
	for (size_t i = 0; selection->namespace && i < run->fleet->cluster_count; i++)
		if (sv_equal(run->fleet->clusters[i]->namespace, selection->namespace))
			selection->namespace_matched = true;
	struct sv_ref release = sv_release_ref("", "");
	sv_selects_kind(selection, release.api_version, release.kind);
	sv_auto_lease lease = sv_cache_lease(run->access.cache);
	offer_kinds(selection, lease.api);
	/* Karmada's control plane has the namespaces of its members. */
	if (namespace_is_unknown(selection) && (run->searches_management || !run->fleet->installed))
		ask_for_namespace(selection, lease.api);
}

static bool check_namespace_and_kinds(const struct sv_run *run, struct sv_error *err)
{
	struct sv_selection *selection = run->selection;
	if (!is_settled(selection))
		ask_management(run);
	if (is_settled(selection))
		return true;
	sv_auto(sv_records_freep) struct sv_records *records =
		sv_records_new(run->fleet, run->access.cache);
	struct inquiry inquiry = {run, records};
	sv_pool_run(run->fleet->cluster_count, run->concurrency, ask_cluster, NULL, &inquiry);
	const struct sv_pattern *kind = unknown_kind_peek(selection);
	if (kind)
		return sv_fail(err, SV_NOT_FOUND,
			       "%s%s: no selected cluster is known to have such a kind; check its "
			       "spelling",
			       kind->name ? "" : "--kind ", kind->text);
	return !namespace_is_unknown(selection) ||
	       sv_fail(err, SV_NOT_FOUND,
		       "-n %s: no selected cluster %s that namespace; check its spelling, or leave "
		       "out -n, which selects among what is deployed",
		       selection->namespace, inquiry.undecided ? "is known to have" : "has");
}

bool sv_run_check_objects(const struct sv_run *run, struct sv_error *err)
{
	const struct sv_selection *selection = run->selection;
	if (!run->fleet)
		return true;
	const struct sv_pattern *unmatched = sv_patterns_unmatched_peek(&selection->objects);
	if (unmatched && is_sharded(run))
		sv_report_note(run->report, json_object(), "nothing in this shard matches %s",
			       unmatched->text);
	if (!unmatched || is_sharded(run))
		return check_namespace_and_kinds(run, err);
	return sv_fail(
		err, SV_NOT_FOUND,
		"nothing that was examined matches %s%s%s; check its kind, name and namespace",
		unmatched->text, selection->namespace ? " in namespace " : "",
		sv_or(selection->namespace, ""));
}
