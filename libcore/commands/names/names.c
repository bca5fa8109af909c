#include "commands/names/names.h"

#include "base/text.h"

static void add_name(void *context, json_t *object)
{
	struct sv_ref ref = sv_ref_of(object);
	json_t *name = sv_json_format("%s%s%s", ref.namespace, *ref.namespace ? "/" : "", ref.name);
	sv_findings_add(context, (struct sv_finding){.details = json_pack("{s:o}", "name", name)});
}

bool sv_names_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	const char *subject = sv_json_text_peek(json_array_get(scan->options.arguments, 0));
	if (!sv_one_of(subject, "clusters", "profiles"))
		return sv_fail(err, SV_INVALID, "names takes one argument: clusters or profiles");
	if (!sv_scan_connect(scan, err))
		return false;
	struct sv_list clusters[] = {{SV_LIB_API, "SveltosCluster"},
				     {SV_CAPI_ANY_VERSION, "Cluster"},
				     {SV_MEMBER_API, "Cluster"}};
	struct sv_list profiles[] = {{SV_CONFIG_API, "ClusterProfile"}, {SV_CONFIG_API, "Profile"}};
	struct sv_list *lists = sv_equal(subject, "clusters") ? clusters : profiles;
	size_t count = lists == clusters ? SV_COUNT(clusters) : SV_COUNT(profiles);
	for (size_t i = 0; i < count; i++) {
		lists[i].metadata_only = true;
		lists[i].skip_managed_fields = true;
		lists[i].each = add_name;
		lists[i].context = findings;
	}
	sv_cache_list(scan->access.cache, lists, count);
	for (size_t i = 0; i < count; i++) {
		if (lists[i].error.code && lists[i].error.code != SV_NOT_SERVED)
			sv_findings_gap(findings, SV_MANAGEMENT, &lists[i].error);
		sv_list_clear(&lists[i]);
	}
	return true;
}
