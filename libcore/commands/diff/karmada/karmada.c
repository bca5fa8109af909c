#include "commands/diff/karmada/karmada.h"

#include "base/text.h"
#include "commands/diff/karmada/plane_preview.h"

static struct sv_karmada_inputs inputs_new(void)
{
	return (struct sv_karmada_inputs){.templates = json_object(), .edited = json_object()};
}

static void inputs_clear(struct sv_karmada_inputs *inputs)
{
	sv_policies_clear(&inputs->policies);
	json_decref(inputs->templates);
	json_decref(inputs->edited);
}

static void preview_clear(struct sv_plane_preview *preview)
{
	sv_forecasts_clear(&preview->forecasts);
	inputs_clear(&preview->before);
	inputs_clear(&preview->after);
	json_decref(preview->names);
	json_decref(preview->records.members);
	json_decref(preview->records.bindings);
	json_decref(preview->records.works);
	json_decref(preview->records.interpreters);
}

/* Clusters, interpreters, quotas and the like steer Karmada too. */
static void doubt_other_settings(const struct sv_changes *changes, struct sv_findings *findings)
{
	for (size_t i = 0; i < changes->all.count; i++) {
		struct sv_proposed *proposed = changes->all.values[i];
		struct sv_ref ref = sv_ref_from_json(proposed->name);
		sv_auto_free char *group = sv_group_of(ref.api_version);
		if (!sv_ends(group, ".karmada.io") || sv_policy_role_of(ref) || proposed->refused)
			continue;
		proposed->used = true;
		sv_findings_gap_format(findings, SV_MANAGEMENT, SV_UNSUPPORTED,
				       "%s: of Karmada's own kinds, only propagation and override "
				       "policies are previewed",
				       proposed->label);
	}
}

static void mark_examined(const struct sv_members *members, struct sv_findings *findings)
{
	for (size_t i = 0; i < members->count; i++)
		if (members->all[i]->selected)
			sv_findings_examined(findings, sv_place_cluster(members->all[i]));
}

void sv_karmada_preview(struct sv_review *review, struct sv_change_count *shown,
			struct sv_change_count *elsewhere, struct sv_findings *findings)
{
	struct sv_scan *scan = review->scan;
	sv_auto(preview_clear) struct sv_plane_preview preview = {
		review,
		scan,
		shown,
		elsewhere,
		findings,
		.records = {json_object(), json_object(), json_object()},
		.before = inputs_new(),
		.after = inputs_new(),
		.names = json_object()};
	doubt_other_settings(review->changes, findings);
	if (!sv_plane_preview_read(&preview))
		return;
	sv_plane_preview_read_templates(&preview);
	mark_examined(&scan->members, findings);
	preview.forecasts = sv_forecasts_make(&preview.records, &preview.before, &preview.after,
					      scan->options.only_proposed);
	if (review->changes->all.count) {
		sv_plane_preview_note_claims(&preview);
		sv_plane_preview_note_shortfalls(&preview);
	}
	sv_json_each_member(key, name, preview.names)
		if (!*scan->run->cancelled)
			sv_plane_preview_publish(&preview, key);
}
