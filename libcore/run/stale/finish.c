/* The last checks on a site's items, which need all of them at once. */
#include "base/text.h"
#include "judge/stale/contents.h"
#include "judge/stale/leftover.h"
#include "run/stale/search.h"
#include "run/stale/sweep.h"

static json_t *namespace_contents(struct sv_api *api, const char *name, struct sv_error *err)
{
	json_auto_t *namespaces = json_pack("[o]", sv_json_string(name));
	json_auto_t *place = json_object();
	sv_auto(sv_report_freep) struct sv_report *failures = sv_report_new();
	json_auto_t *contents = sv_sweep_run(
		&(struct sv_sweep){api, namespaces, .namespaced_only = true}, failures, place);
	json_auto_t *frame = sv_report_frame(failures);
	const json_t *gap = json_array_get(sv_at(frame, "gaps"), 0);
	if (!gap && contents)
		return json_incref(contents);
	sv_error_set(err, sv_code_from_reason(sv_text_at(gap, "reason")), "%s",
		     sv_text_at(gap, "message"));
	return NULL;
}

static json_t *instances(struct sv_api *api, const char *crd, struct sv_error *err)
{
	const struct sv_kinds *kinds = sv_api_kinds_peek(api, err);
	for (size_t i = 0; kinds && i < kinds->count; i++) {
		const struct sv_kind *kind = &kinds->kinds[i];
		sv_auto_free char *name = sv_format("%s.%s", kind->resource, kind->group);
		if (!sv_equal(name, crd))
			continue;
		sv_auto(sv_list_clear) struct sv_list all = {kind->api_version, kind->kind,
							     .metadata_only = true};
		if (sv_api_list(api, &all, 1))
			return json_incref(all.items);
		sv_error_copy(err, &all.error);
		return NULL;
	}
	if (kinds)
		sv_error_set(err, SV_NO_ACCESS, "no version of it is served");
	return NULL;
}

static void weigh_contents(const struct sv_site *site, json_t *item, const json_t *doomed)
{
	struct sv_ref ref = sv_ref_from_json(sv_at(item, "object"));
	if (!sv_true_at(item, "prunable") || (!sv_is_namespace(ref) && !sv_is_crd(ref)))
		return;
	sv_auto_error err = {0};
	json_auto_t *contents = sv_is_crd(ref) ? instances(site->api, ref.name, &err)
					       : namespace_contents(site->api, ref.name, &err);
	const json_t *bystander = sv_first_bystander_peek(contents, doomed);
	if (!contents) {
		sv_leftover_refuse(item, "what it holds could not be listed: %s", err.text);
		if (err.code != SV_NO_ACCESS && err.code != SV_FORBIDDEN)
			sv_report_gap(site->report, sv_site_place(site), &err);
	} else if (bystander) {
		sv_auto_free char *name = sv_ref_describe(sv_ref_of(bystander));
		sv_leftover_refuse(item, "it holds %s, which is not being pruned", name);
	} else {
		sv_leftover_evidence(item, "it holds nothing but what is pruned with it");
	}
}

void sv_site_finish(struct sv_site *site)
{
	if (site->claims_error.code)
		sv_report_gap(site->report, sv_site_place(site), &site->claims_error);
	json_auto_t *doomed = json_object();
	sv_json_each(item, site->found) {
		if (site->claims_error.code)
			sv_leftover_refuse(
				item,
				"the rest of the fleet, which may want it, could not be read");
		if (sv_true_at(item, "prunable"))
			json_object_set_new(doomed, sv_text_at(item, "uid"), json_true());
	}
	sv_json_each(item, site->found) {
		weigh_contents(site, item, doomed);
		sv_report_add(site->report, json_incref(item));
	}
}
