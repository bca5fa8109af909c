/*
 * From an object in a member of Karmada up to the copy that Karmada made, and on to its template.
 * The members are searched first, so that only the bindings that they name need be read.
 */
#include "base/text.h"
#include "commands/inventory/object_search.h"
#include "commands/inventory/views.h"
#include "controller/owner.h"
#include "judge/binding/gaps.h"
#include "karmada/binding.h"
#include "karmada/member/stamps.h"
#include "scan/members.h"

/* A ReplicaSet has its Deployment's annotations, but not its labels. */
static bool is_copy(const json_t *object)
{
	return sv_object_has_annotation(object, SV_WORK_NAME_STAMP) &&
	       (*sv_object_label(object, SV_MANAGED_LABEL) ||
		!sv_true_at(sv_parent_reference_peek(object), "controller"));
}

static void read_stamps(const json_t *top, const char *member, json_t *item)
{
	sv_auto_free char *own = sv_work_namespace(member);
	const char *stamped = sv_object_annotation(top, SV_WORK_NAMESPACE_STAMP);
	struct sv_ref binding = sv_work_binding(top);
	if (!is_copy(top))
		sv_json_set_text(item, "message", "nothing on it names a Work of Karmada's");
	else if (!sv_equal(stamped, own))
		json_object_set_new(
			item, "message",
			sv_json_format("its Work is in %s, so was made for another member "
				       "or by another control plane",
				       stamped));
	else if (!*binding.name)
		json_object_set_new(item, "message",
				    sv_json_format("Karmada makes it by itself, with the Work %s",
						   sv_object_annotation(top, SV_WORK_NAME_STAMP)));
	else
		json_object_set_new(item, "binding", sv_ref_to_json(binding));
}

static void search_member(struct sv_job *job)
{
	json_auto_t *found = json_object();
	struct sv_object_search search = {job, found};
	sv_object_search_run(&search);
	if (search.complete)
		sv_job_examined(job);
	sv_json_each_member(key, live, found) {
		struct sv_finding finding = {sv_place_cluster(job->cluster),
					     .details = json_object()};
		finding.place.object = sv_ref_of(live);
		json_auto_t *top =
			sv_object_search_owners(job, search.api, live, is_copy, finding.details);
		if (top)
			read_stamps(top, job->cluster->name, finding.details);
		sv_findings_add(job->findings, finding);
	}
}

/* The bindings that were named, and the arguments, unless those turned out to be owned objects. */
static json_t *arguments_for_plane(const struct sv_selection *selection,
				   struct sv_finding_list found)
{
	json_t *arguments = json_array();
	json_auto_t *owned = json_object();
	sv_each_finding(finding, found) {
		struct sv_ref binding = sv_ref_from_json(sv_at(finding->details, "binding"));
		sv_auto_free char *word = sv_format("%s/%s", binding.kind, binding.name);
		if (*binding.name && !strchr(binding.name, '/'))
			sv_json_add_unique(arguments, word);
		if (sv_at(finding->details, "parents"))
			json_object_set_new(owned, finding->place.object.name, json_true());
	}
	for (size_t i = 0; i < selection->objects.count; i++)
		if (!sv_at(owned, selection->objects.all[i].name))
			sv_json_add_unique(arguments, selection->objects.all[i].text);
	return arguments;
}

struct reading {
	const struct sv_plane *plane;
	struct sv_findings *placed;
};

static void take_placed(void *context, const struct sv_binding_evidence *evidence)
{
	const struct reading *reading = context;
	sv_placed_find(reading->plane, evidence, reading->placed);
}

/* Says whether the bindings could be listed, so that one that is not found is gone. */
static bool read_placed(struct sv_scan *scan, struct sv_finding_list found,
			struct sv_findings *placed, struct sv_findings *findings)
{
	json_auto_t *arguments = arguments_for_plane(scan->selection, found);
	if (!json_array_size(arguments))
		return true;
	struct sv_options options = scan->options;
	options.arguments = arguments;
	options.shard = NULL; /* the members were dealt out */
	sv_auto_error err = {0};
	sv_auto(sv_selection_freep) struct sv_selection *selection =
		sv_selection_new(&options, &err);
	sv_auto(sv_plane_freep) struct sv_plane *plane =
		selection ? sv_plane_load_placed(scan->access.cache, selection, &err) : NULL;
	if (!plane) {
		sv_findings_gap(findings, SV_MANAGEMENT, &err);
		return false;
	}
	sv_plane_report_gaps(plane, false, findings);
	sv_plane_each(plane, take_placed, &(struct reading){plane, placed});
	return !sv_plane_error_peek(plane, plane->binding_lists);
}

static char *key_in(const char *member, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_format("%s %s", member, key);
}

static char *binding_key(const struct sv_finding *finding)
{
	return key_in(finding->place.cluster, sv_ref_from_json(sv_at(finding->details, "binding")));
}

static void report(const struct sv_scan *scan, const struct sv_finding *finding,
		   struct sv_findings *findings)
{
	struct sv_ref ref = finding->place.object;
	if (sv_selects_kind(scan->selection, ref.api_version, ref.kind))
		sv_findings_add(findings, sv_finding_share(finding));
}

static void join(struct sv_finding_list found, struct sv_finding_list placed, bool complete)
{
	struct sv_map by_binding = {0};
	sv_each_finding(finding, placed) {
		sv_auto_free char *key = binding_key(finding);
		sv_map_put(&by_binding, key, finding);
	}
	sv_each_finding(finding, found) {
		sv_auto_free char *key = binding_key(finding);
		const struct sv_finding *record = sv_map_get_peek(&by_binding, key);
		if (record) {
			json_object_update(finding->details, record->details);
			json_object_set_new(finding->details, "source",
					    sv_ref_to_json(record->place.object));
		} else if (sv_at(finding->details, "binding")) {
			sv_json_set_text(finding->details, "message",
					 complete ? "no such binding places it here any more; see "
						    "`kubectl sveltos stale`"
						  : "its binding could not be read");
		}
	}
	sv_map_clear(&by_binding, NULL);
}

static bool names_every_kind(const struct sv_patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (!patterns->all[i].kind)
			return false;
	return true;
}

/* What the control plane has placed, and the search did not find. */
static void report_unfound(const struct sv_scan *scan, struct sv_finding_list found,
			   struct sv_finding_list placed, const struct sv_findings *searched,
			   struct sv_findings *findings)
{
	json_auto_t *seen = json_object();
	sv_each_finding(finding, found) {
		sv_auto_free char *key = key_in(finding->place.cluster, finding->place.object);
		json_object_set_new(seen, key, json_true());
	}
	json_auto_t *unread = json_object();
	for (size_t i = 0; i < searched->gaps.count; i++)
		json_object_set_new(unread, searched->gaps.all[i].place.cluster, json_true());
	sv_each_finding(finding, placed) {
		const struct sv_cluster *member =
			sv_members_find_peek(&scan->members, finding->place.cluster);
		sv_auto_free char *key = key_in(finding->place.cluster, finding->place.object);
		if (sv_at(seen, key) ||
		    !sv_selects_object(scan->selection, finding->place.object) || !member ||
		    !member->selected)
			continue;
		bool absent =
			!sv_at(unread, member->name) && names_every_kind(&scan->selection->objects);
		sv_details_note(finding->details, "recorded as placed, but %s",
				absent ? "missing; see `kubectl sveltos drift`" : "not read");
		report(scan, finding, findings);
	}
}

void sv_member_trace_report(struct sv_scan *scan, struct sv_findings *findings)
{
	sv_auto_findings searched = {0};
	sv_scan_examine_members(scan, (struct sv_work){search_member, NULL, &searched});
	sv_findings_adopt_remarks(findings, &searched);
	sv_auto_finding_list found = sv_findings_list(&searched);

	sv_auto_findings recorded = {0};
	bool complete = read_placed(scan, found, &recorded, findings);
	sv_auto_finding_list placed = sv_findings_list(&recorded);
	join(found, placed, complete);
	sv_each_finding(finding, found)
		report(scan, finding, findings);
	report_unfound(scan, found, placed, &searched, findings);
}
