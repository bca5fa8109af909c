#include "run/health/vigil.h"

#include "base/clock.h"
#include "base/text.h"
#include "fleet/holds.h"
#include "judge/health/freshness.h"

/* No object has this name, so a list by it yields just a version to watch from. */
#define NOTHING "metadata.name=-"

struct sv_vigil {
	struct sv_run *run;
	struct sv_lists lists;
	json_t *histories; /* by sv_ref_key(); see freshness.h */
	json_t *unsettled;
	bool changed;
};

struct sv_vigil *sv_vigil_new(struct sv_run *run)
{
	struct sv_vigil *vigil = sv_alloc(1, sizeof(*vigil));
	*vigil = (struct sv_vigil){run, .histories = json_object(), .unsettled = json_object()};
	return vigil;
}

void sv_vigil_free(struct sv_vigil *vigil)
{
	if (!vigil)
		return;
	sv_lists_clear(&vigil->lists);
	json_decref(vigil->histories);
	json_decref(vigil->unsettled);
	free(vigil);
}

static bool may_select(const struct sv_patterns *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->count; i++) {
		if (sv_equal(patterns->all[i].name, name))
			return true;
	}
	return !patterns->count;
}

static void see_summary(void *context, json_t *summary)
{
	struct sv_vigil *vigil = context;
	const struct sv_filter *filter = vigil->run->filter;
	const char *profile = sv_or(sv_object_label(summary, SV_KEY("cluster-profile-name")),
				    sv_object_label(summary, SV_KEY("profile-name")));
	if (!may_select(&filter->profiles, profile) ||
	    !may_select(&filter->clusters, sv_object_label(summary, SV_KEY("cluster-name"))))
		return;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(summary));
	sv_freshness_see_metadata(sv_json_ensure_object_peek(vigil->histories, key), summary);
	vigil->changed = true;
}

static void see_profile(void *context, json_t *profile)
{
	struct sv_vigil *vigil = context;
	vigil->changed |= may_select(&vigil->run->filter->profiles, sv_object_name(profile));
}

static void see_cluster(void *context, json_t *cluster)
{
	struct sv_vigil *vigil = context;
	vigil->changed |= may_select(&vigil->run->filter->clusters, sv_object_name(cluster));
}

static void see_liveness_check(void *context, json_t *check)
{
	struct sv_vigil *vigil = context;
	(void)check;
	vigil->changed |= !vigil->run->filter->profiles.count;
}

static void add_summary_list(struct sv_vigil *vigil, const char *namespace, const char *label,
			     const char *value)
{
	sv_auto_free char *selector = label ? sv_format("%s=%s", label, value) : NULL;
	sv_lists_add(&vigil->lists, (struct sv_list){.api_version = SV_CONFIG_API,
						     .kind = "ClusterSummary",
						     .namespace = namespace,
						     .label_selector = selector,
						     .metadata_only = true,
						     .each = see_summary,
						     .context = vigil});
}

static void add_summary_lists(struct sv_vigil *vigil, const char *namespace)
{
	const struct sv_filter *filter = vigil->run->filter;
	if (filter->clusters.count == 1) {
		add_summary_list(vigil, namespace, SV_KEY("cluster-name"),
				 filter->clusters.all->name);
	} else if (filter->profiles.count == 1) {
		const char *name = filter->profiles.all->name;
		add_summary_list(vigil, namespace, SV_KEY("cluster-profile-name"), name);
		add_summary_list(vigil, namespace, SV_KEY("profile-name"), name);
	} else {
		add_summary_list(vigil, namespace, NULL, NULL);
	}
}

static void mark_in(struct sv_vigil *vigil, const char *namespace)
{
	const struct sv_list others[] = {
		{SV_CONFIG_API, "ClusterProfile", NULL, .each = see_profile},
		{SV_CONFIG_API, "Profile", namespace, .each = see_profile},
		{SV_LIB_API, "SveltosCluster", namespace, .each = see_cluster},
		{SV_CAPI_API, "Cluster", namespace, .each = see_cluster},
		{SV_LIB_API, "ClusterHealthCheck", NULL, .each = see_liveness_check},
	};
	sv_lists_clear(&vigil->lists);
	add_summary_lists(vigil, namespace);
	for (size_t i = 0; i < SV_COUNT(others); i++) {
		struct sv_list list = others[i];
		list.field_selector = NOTHING;
		list.metadata_only = true;
		list.context = vigil;
		sv_lists_add(&vigil->lists, list);
	}
	sv_store_list(vigil->run->access.store, vigil->lists.all, vigil->lists.count);
	for (size_t i = 0; i < vigil->lists.count; i++)
		vigil->lists.all[i].field_selector = NULL;
	vigil->changed = false;
}

void sv_vigil_mark(struct sv_vigil *vigil)
{
	const struct sv_filter *filter = vigil->run->filter;
	const char *home = filter->clusters.count == 1 ? filter->clusters.all->namespace : NULL;
	mark_in(vigil, home);
	/* A summary anywhere may deploy to the namespace of -n, but a tenant can see only its own.
	 */
	if (!home && filter->namespace && vigil->lists.all->error.code == SV_FORBIDDEN)
		mark_in(vigil, filter->namespace);
}

static void weigh(struct sv_vigil *vigil, const struct sv_summary *summary)
{
	unsigned holds = sv_cluster_holds(vigil->run->fleet, summary->cluster);
	sv_auto_free char *key = sv_ref_key(sv_summary_ref(summary));
	json_auto_t *object = sv_summary_object(summary);
	if (sv_freshness_is_unsettled(sv_json_ensure_object_peek(vigil->histories, key), object,
				      sv_now(), holds & SV_HOLD_NO_CONTROLLER))
		json_object_set_new(vigil->unsettled, key, json_true());
}

const json_t *sv_vigil_unsettled_peek(struct sv_vigil *vigil)
{
	const struct sv_fleet *fleet = vigil->run->fleet;
	json_object_clear(vigil->unsettled);
	for (size_t c = 0; c < fleet->cluster_count; c++) {
		for (size_t s = 0; s < fleet->clusters[c]->summary_count; s++) {
			if (fleet->clusters[c]->summaries[s]->selected)
				weigh(vigil, fleet->clusters[c]->summaries[s]);
		}
	}
	for (size_t i = 0; fleet->installed && i < vigil->lists.count; i++) {
		const struct sv_list *list = &vigil->lists.all[i];
		if (list->each == see_summary && list->error.code != SV_OK)
			sv_report_gap(vigil->run->report, sv_place_management(), &list->error);
	}
	return vigil->unsettled;
}

const struct sv_lists *sv_vigil_lists_peek(const struct sv_vigil *vigil)
{
	return &vigil->lists;
}

const bool *sv_vigil_changed_peek(const struct sv_vigil *vigil)
{
	return &vigil->changed;
}
