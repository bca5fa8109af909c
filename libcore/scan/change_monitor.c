#include "scan/change_monitor.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/freshness.h"
#include "controller/holds.h"

/* No object has this name, so a list by it yields just a version to watch from. */
#define NOTHING "metadata.name=-"

struct sv_change_monitor {
	struct sv_scan *scan;
	struct sv_lists lists;
	json_t *histories; /* by sv_ref_key(); see freshness.h */
	json_t *unsettled;
	bool changed;
	bool refused; /* the caller may not watch */
};

struct sv_change_monitor *sv_change_monitor_new(struct sv_scan *scan)
{
	struct sv_change_monitor *monitor = sv_alloc(1, sizeof(*monitor));
	*monitor = (struct sv_change_monitor){scan, .histories = json_object(),
					      .unsettled = json_object()};
	return monitor;
}

void sv_change_monitor_free(struct sv_change_monitor *monitor)
{
	if (!monitor)
		return;
	sv_lists_clear(&monitor->lists);
	json_decref(monitor->histories);
	json_decref(monitor->unsettled);
	free(monitor);
}

static bool may_select(const struct sv_patterns *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (sv_equal(patterns->all[i].name, name))
			return true;
	return !patterns->count;
}

static void see_summary(void *context, json_t *summary)
{
	struct sv_change_monitor *monitor = context;
	const struct sv_selection *selection = monitor->scan->selection;
	const char *profile = sv_or(sv_object_label(summary, SV_KEY("cluster-profile-name")),
				    sv_object_label(summary, SV_KEY("profile-name")));
	if (!may_select(&selection->profiles, profile) ||
	    !may_select(&selection->clusters, sv_object_label(summary, SV_KEY("cluster-name"))))
		return;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(summary));
	sv_freshness_see_metadata(sv_json_ensure_object_peek(monitor->histories, key), summary);
	monitor->changed = true;
}

static void see_profile(void *context, json_t *profile)
{
	struct sv_change_monitor *monitor = context;
	monitor->changed |=
		may_select(&monitor->scan->selection->profiles, sv_object_name(profile));
}

static void see_cluster(void *context, json_t *cluster)
{
	struct sv_change_monitor *monitor = context;
	monitor->changed |=
		may_select(&monitor->scan->selection->clusters, sv_object_name(cluster));
}

static void see_liveness_check(void *context, json_t *check)
{
	struct sv_change_monitor *monitor = context;
	(void)check;
	monitor->changed |= !monitor->scan->selection->profiles.count;
}

static void add_summary_list(struct sv_change_monitor *monitor, const char *namespace,
			     const char *label, const char *value)
{
	sv_auto_free char *selector = label ? sv_format("%s=%s", label, value) : NULL;
	sv_lists_add(&monitor->lists, (struct sv_list){.api_version = SV_CONFIG_API,
						       .kind = "ClusterSummary",
						       .namespace = namespace,
						       .label_selector = selector,
						       .metadata_only = true,
						       .each = see_summary,
						       .context = monitor});
}

static void add_summary_lists(struct sv_change_monitor *monitor, const char *namespace)
{
	const struct sv_selection *selection = monitor->scan->selection;
	if (selection->clusters.count == 1) {
		add_summary_list(monitor, namespace, SV_KEY("cluster-name"),
				 selection->clusters.all->name);
	} else if (selection->profiles.count == 1) {
		const char *name = selection->profiles.all->name;
		add_summary_list(monitor, namespace, SV_KEY("cluster-profile-name"), name);
		add_summary_list(monitor, namespace, SV_KEY("profile-name"), name);
	} else {
		add_summary_list(monitor, namespace, NULL, NULL);
	}
}

static void mark_in(struct sv_change_monitor *monitor, const char *namespace)
{
	const struct sv_list others[] = {
		{SV_CONFIG_API, "ClusterProfile", NULL, .each = see_profile},
		{SV_CONFIG_API, "Profile", namespace, .each = see_profile},
		{SV_LIB_API, "SveltosCluster", namespace, .each = see_cluster},
		{SV_CAPI_ANY_VERSION, "Cluster", namespace, .each = see_cluster},
		{SV_LIB_API, "ClusterHealthCheck", NULL, .each = see_liveness_check},
	};
	sv_lists_clear(&monitor->lists);
	add_summary_lists(monitor, namespace);
	for (size_t i = 0; i < SV_COUNT(others); i++) {
		struct sv_list list = others[i];
		list.field_selector = NOTHING;
		list.metadata_only = true;
		list.context = monitor;
		sv_lists_add(&monitor->lists, list);
	}
	sv_cache_list(monitor->scan->access.cache, monitor->lists.all, monitor->lists.count);
	for (size_t i = 0; i < monitor->lists.count; i++)
		monitor->lists.all[i].field_selector = NULL;
	monitor->changed = false;
}

void sv_change_monitor_mark(struct sv_change_monitor *monitor)
{
	const struct sv_selection *selection = monitor->scan->selection;
	const char *home =
		selection->clusters.count == 1 ? selection->clusters.all->namespace : NULL;
	mark_in(monitor, home);
	/* Any summary may deploy to the namespace of -n, but a tenant sees only those in it. */
	if (!home && selection->namespace && monitor->lists.all->error.code == SV_FORBIDDEN)
		mark_in(monitor, selection->namespace);
}

static void weigh(struct sv_change_monitor *monitor, const struct sv_summary *summary)
{
	unsigned holds = sv_cluster_holds(monitor->scan->fleet, summary->cluster);
	sv_auto_free char *key = sv_ref_key(sv_summary_ref(summary));
	json_auto_t *object = sv_summary_object(summary);
	if (sv_freshness_is_unsettled(sv_json_ensure_object_peek(monitor->histories, key), object,
				      sv_now(), holds & SV_HOLD_NO_CONTROLLER))
		json_object_set_new(monitor->unsettled, key, json_true());
}

const json_t *sv_change_monitor_unsettled_peek(struct sv_change_monitor *monitor,
					       struct sv_findings *findings)
{
	const struct sv_fleet *fleet = monitor->scan->fleet;
	json_object_clear(monitor->unsettled);
	for (size_t c = 0; c < fleet->cluster_count; c++) {
		for (size_t s = 0; s < fleet->clusters[c]->summary_count; s++)
			if (fleet->clusters[c]->summaries[s]->selected)
				weigh(monitor, fleet->clusters[c]->summaries[s]);
	}
	for (size_t i = 0; fleet->installed && i < monitor->lists.count; i++) {
		const struct sv_list *list = &monitor->lists.all[i];
		if (list->each == see_summary && list->error.code != SV_OK)
			sv_findings_gap(findings, SV_MANAGEMENT, &list->error);
	}
	return monitor->unsettled;
}

struct watching {
	struct sv_list *lists;
	size_t count;
	const bool *changed[2];
};

static void watch_too(struct watching *watching, const struct sv_lists *lists)
{
	for (size_t i = 0; i < lists->count; i++) {
		if (lists->all[i].error.code != SV_OK)
			continue;
		struct sv_list *list = SV_APPEND(watching->lists, watching->count);
		*list = lists->all[i];
		list->resource_version = sv_copy(list->resource_version);
	}
}

static bool until_changed(void *context, size_t index, const char *type, json_t *object)
{
	const struct watching *watching = context;
	const struct sv_list *list = &watching->lists[index];
	list->each(list->context, object);
	return !sv_equal(type, "DELETED") && !*watching->changed[0] && !*watching->changed[1];
}

bool sv_change_monitor_await(struct sv_change_monitor *monitor, long duration_ms)
{
	if (monitor->refused)
		return false;
	struct sv_scan *scan = monitor->scan;
	const struct sv_plane *plane = scan->karmada;
	const bool *changed = &monitor->changed;
	struct watching watching = {.changed = {changed, plane ? &plane->changed : changed}};
	watch_too(&watching, &monitor->lists);
	if (plane)
		watch_too(&watching, &plane->lists);

	sv_auto_error err = {0};
	sv_auto_lease lease = sv_cache_lease(scan->access.cache);
	bool watched = watching.count && sv_api_watch(lease.api, watching.lists, watching.count,
						      duration_ms, until_changed, &watching, &err);
	if (err.code == SV_FORBIDDEN) {
		monitor->refused = true;
		sv_emit_notice(scan->run->emitter, "not allowed to watch, so polling instead");
	}
	for (size_t i = 0; i < watching.count; i++)
		sv_list_clear(&watching.lists[i]);
	free(watching.lists);
	return watched || err.code == SV_EXPIRED;
}
