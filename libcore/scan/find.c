#include "scan/find.h"

#include "base/text.h"
#include "fleet/identity.h"
#include "scan/jobs.h"

/* KIND/NAME arguments are checked instead, since a cluster-scoped one matches under any -n. */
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

static bool is_sharded(const struct sv_scan *scan)
{
	/* Karmada's bindings, unlike its members, are all matched before they are dealt out. */
	return scan->selection->shard_count > 1 && (scan->fleet->installed || scan->has_members);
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

/* Sets the flag in the job's context if the cluster does not say whether it has the namespace. */
static void ask_cluster(struct sv_job *job)
{
	struct sv_selection *selection = job->scan->selection;
	if (is_settled(selection))
		return;
	sv_auto_error ignored = {0};
	struct sv_api *api = sv_job_api_peek(job, &ignored);
	if (api)
		offer_kinds(selection, api);
	if (!namespace_is_unknown(selection) || (api && ask_for_namespace(selection, api)))
		return;
	if (records_namespace(sv_job_record_peek(job), selection->namespace) ||
	    sv_json_has_text(job->cluster->namespaces, selection->namespace))
		selection->namespace_matched = true;
	*(atomic_bool *)job->context = true;
}

static void ask_management(const struct sv_scan *scan)
{
	struct sv_selection *selection = scan->selection;
	for (size_t i = 0; selection->namespace && i < scan->fleet->cluster_count; i++)
		if (sv_equal(scan->fleet->clusters[i]->namespace, selection->namespace))
			selection->namespace_matched = true;
	struct sv_ref release = sv_release_ref("", "");
	sv_selects_kind(selection, release.api_version, release.kind);
	sv_auto_lease lease = sv_cache_lease(scan->access.cache);
	offer_kinds(selection, lease.api);
	/* Karmada's control plane has the namespaces of its members. */
	if (namespace_is_unknown(selection) &&
	    (scan->searches_management || !scan->fleet->installed))
		ask_for_namespace(selection, lease.api);
}

static bool check_namespace_and_kinds(struct sv_scan *scan, struct sv_error *err)
{
	struct sv_selection *selection = scan->selection;
	if (!is_settled(selection))
		ask_management(scan);
	if (is_settled(selection))
		return true;
	struct sv_tasks tasks = {0};
	for (size_t i = 0; i < scan->fleet->cluster_count; i++)
		if (scan->fleet->clusters[i]->selected || is_sharded(scan))
			sv_tasks_add(&tasks, scan->fleet->clusters[i], NULL);
	atomic_bool undecided = false;
	sv_scan_each(scan, tasks, (struct sv_work){ask_cluster, &undecided});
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
		       selection->namespace, undecided ? "is known to have" : "has");
}

bool sv_scan_check_objects(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	const struct sv_selection *selection = scan->selection;
	if (!scan->fleet)
		return true;
	const struct sv_pattern *unmatched = sv_patterns_unmatched_peek(&selection->objects);
	if (unmatched && is_sharded(scan))
		sv_findings_note(findings, SV_NO_PLACE, "nothing in this shard matches %s",
				 unmatched->text);
	if (!unmatched || is_sharded(scan))
		return check_namespace_and_kinds(scan, err);
	return sv_fail(
		err, SV_NOT_FOUND,
		"nothing that was examined matches %s%s%s; check its kind, name and namespace",
		unmatched->text, selection->namespace ? " in namespace " : "",
		sv_or(selection->namespace, ""));
}

void sv_scan_admit_cancelling(const struct sv_scan *scan, struct sv_findings *findings)
{
	findings->doubtful |= *scan->run->cancelled;
	if (!*scan->run->cancelled || findings->gaps.count)
		return;
	sv_findings_gap_format(findings, SV_MANAGEMENT, SV_CANCELLED, "interrupted; run it again");
}

bool sv_scan_find(struct sv_scan *scan, sv_finder *find, struct sv_findings *findings,
		  struct sv_error *err)
{
	if (!find(scan, findings, err))
		return false;
	sv_scan_admit_cancelling(scan, findings);
	if (sv_scan_check_objects(scan, findings, err))
		return true;
	if (!findings->gaps.count)
		return false;
	sv_findings_sort(findings);
	if (scan->run->options.command->id & SV_WRITERS)
		return sv_fail(err, err->code, "%s, or this gap in %s: %s", err->text,
			       findings->gaps.all->place.cluster, findings->gaps.all->message);
	sv_findings_note(findings, SV_NO_PLACE, "%s", err->text);
	findings->doubtful = true;
	return true;
}

bool sv_look_take(struct sv_look *look, struct sv_scan *scan, sv_finder *find, struct sv_error *err)
{
	if (!sv_scan_find(scan, find, &look->findings, err)) {
		sv_findings_clear(&look->findings);
		return false;
	}
	look->list = sv_findings_list(&look->findings);
	sv_each_finding(finding, look->list)
		sv_report_accept(&scan->run->rules, finding);
	return true;
}

void sv_look_clear(struct sv_look *look)
{
	sv_finding_list_clear(&look->list);
	sv_findings_clear(&look->findings);
}
