#include "judge/stale/record.h"

#include "base/text.h"
#include "controller/compat/stamps.h"
#include "judge/stale/proofs.h"

#define PULL_KEY(name) "pullmode.projectsveltos.io/" name

const struct sv_record_kind sv_record_kinds[] = {
	{SV_CONFIG_API, "ClusterReport"},    {SV_LIB_API, "ClassifierReport"},
	{SV_LIB_API, "ResourceSummary"},     {SV_LIB_API, "ConfigurationGroup", .needs_spec = true},
	{SV_LIB_API, "ConfigurationBundle"}, {0},
};

static struct sv_record_links of_cluster_report(const json_t *record)
{
	const char *namespace = sv_object_namespace(record);
	struct sv_ref owner = {SV_CONFIG_API, "ClusterProfile", "",
			       sv_object_label(record, SV_KEY("cluster-profile-name"))};
	if (!*owner.name)
		owner = (struct sv_ref){SV_CONFIG_API, "Profile", namespace,
					sv_object_label(record, SV_KEY("profile-name"))};
	return (struct sv_record_links){owner, sv_object_label(record, SV_KEY("cluster-type")),
					sv_object_label(record, SV_KEY("cluster-name")), namespace};
}

static struct sv_record_links of_classifier_report(const json_t *record)
{
	return (struct sv_record_links){
		{SV_LIB_API, "Classifier", "", sv_object_label(record, SV_KEY("classifier-name"))},
		sv_object_label(record, "classifier.projectsveltos.io/cluster-type"),
		sv_object_label(record, "classifier.projectsveltos.io/cluster-name"),
		sv_object_namespace(record),
	};
}

static struct sv_record_links of_resource_summary(const json_t *record)
{
	const char *namespace = sv_compat_stamp_peek(record, SV_KEY("cluster-summary-namespace"));
	const char *name = sv_compat_stamp_peek(record, SV_KEY("cluster-summary-name"));
	return (struct sv_record_links){
		{SV_CONFIG_API, "ClusterSummary", namespace, *namespace ? name : ""},
		sv_object_label(record, "version.projectsveltos.io/clustertype"),
		sv_object_label(record, "version.projectsveltos.io/clustername"),
		namespace,
	};
}

static struct sv_record_links of_pull_mode(const json_t *record)
{
	const char *namespace = sv_object_namespace(record);
	const char *kind = sv_object_label(record, PULL_KEY("requestorkind"));
	const char *name = sv_compat_stamp_peek(record, PULL_KEY("requestorname"));
	struct sv_ref owner = {"", "", "", ""};
	if (sv_equal(kind, "ClusterSummary"))
		owner = (struct sv_ref){SV_CONFIG_API, kind, namespace, name};
	else if (sv_one_of(kind, "Classifier", "ClusterHealthCheck", "EventTrigger"))
		owner = (struct sv_ref){SV_LIB_API, kind, "", name};
	return (struct sv_record_links){
		owner, "Sveltos", sv_object_label(record, PULL_KEY("clustername")), namespace};
}

struct sv_record_links sv_record_links(const json_t *record)
{
	const char *kind = sv_object_kind(record);
	if (sv_equal(kind, "ClusterReport"))
		return of_cluster_report(record);
	if (sv_equal(kind, "ClassifierReport"))
		return of_classifier_report(record);
	return sv_equal(kind, "ResourceSummary") ? of_resource_summary(record)
						 : of_pull_mode(record);
}

bool sv_record_may_be_agents(const json_t *record, const struct sv_fleet *fleet)
{
	if (!sv_one_of(sv_object_kind(record), "ResourceSummary", "ClassifierReport"))
		return false;
	struct sv_record_links links = sv_record_links(record);
	const char *namespace = sv_object_namespace(record);
	/* The controller keeps its own in the namespace of their cluster. */
	if (!sv_equal(namespace, links.cluster_namespace))
		return true;
	if (sv_fleet_cluster_peek(fleet, links.cluster_type, namespace, links.cluster_name))
		return false;
	return sv_one_of(namespace, fleet->install.namespace, "projectsveltos");
}

struct sv_leftover *sv_judge_record(struct sv_place place, const json_t *record)
{
	struct sv_ref owner = sv_record_links(record).owner;
	sv_auto_free char *described = sv_ref_describe(owner);
	struct sv_leftover *leftover =
		sv_leftover_new(place, record, SV_LEFTOVER_RECORD, "its %s is gone", owner.kind);
	json_t *item = leftover->finding.details;
	sv_leftover_evidence(item, "it belongs to %s, which the management cluster does not have",
			     described);
	sv_leftover_removal(item, false, "only its owner's controller would have");
	if (sv_equal(sv_text_at(record, "spec", "action"), "Remove") &&
	    !sv_equal(sv_text_at(record, "status", "status"), "Removed"))
		sv_leftover_evidence(item,
				     "it tells the cluster's applier to remove objects; those "
				     "that it has not removed yet will stay as orphans");
	return leftover;
}

struct sv_leftover *sv_judge_classifier(const struct sv_cluster *cluster, const json_t *copy)
{
	struct sv_leftover *leftover =
		sv_leftover_new(sv_place_cluster(cluster), copy, SV_LEFTOVER_CLASSIFIER,
				"its original in the management cluster is gone");
	json_t *item = leftover->finding.details;
	sv_leftover_evidence(item, "it is annotated " SV_KEY("deployed-by-sveltos"));
	sv_leftover_evidence(item, "the management cluster has no Classifier %s",
			     sv_object_name(copy));
	sv_leftover_removal(item, false,
			    "copies are removed only while the original is being deleted");
	return leftover;
}
