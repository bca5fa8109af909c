#include "base/text.h"
#include "controller/stamps.h"
#include "live/claim.h"
#include "live/records.h"
#include "support.h"

#define P "projectsveltos.io/"
#define REASON P "reason: Resources"
#define HASH P "hash: 'sha256:0'"
#define OWNER(name) P "owner-kind: ClusterProfile, " P "owner-name: " name
#define FROM(name)                                                                                 \
	P "reference-kind: ConfigMap, " P "reference-namespace: addons, " P "reference-name:"      \
	  " " name
#define STAMPS HASH ", " OWNER("web") ", " FROM("web")
#define BY(manager, operation)                                                                     \
	"managedFields: [{manager: " manager ", operation: " operation ", fieldsV1: {f:a: {}}}]"
#define APPLIED BY("application/apply-patch", "Apply")
#define OLD_OWNER(name)                                                                            \
	"ownerReferences: [{apiVersion: config.projectsveltos.io/v1beta1, kind: ClusterProfile, "  \
	"name: " name "}]"

static struct sv_cluster cluster = {.type = "Sveltos", .namespace = "fleet", .name = "edge"};
static struct sv_profile profile = {"ClusterProfile", "", "web", "ClusterProfile/web"};
static struct sv_summary summary = {&cluster, &profile};

static json_t *object_with(const char *labels, const char *annotations, const char *rest)
{
	sv_auto_free char *text = sv_format("metadata: {labels: {%s}, annotations: {%s}, %s}",
					    labels, annotations, rest);
	return document(text);
}

TEST(only_what_sveltos_wrote_and_fully_stamped_is_owned)
{
	static const struct {
		const char *trap, *labels, *annotations, *rest;
		enum sv_mark mark;
		bool ours;
	} rows[] = {
		{"current", REASON, STAMPS, APPLIED, SV_MARK_OWNED, true},
		{"old forms", REASON ", " FROM("web"), HASH, OLD_OWNER("web") ", " APPLIED,
		 SV_MARK_OWNED, true},
		{"a remoteURL", REASON, HASH ", " OWNER("web") ", " P "reference-name: ''", APPLIED,
		 SV_MARK_OWNED, true},
		{"another profile's", REASON, HASH ", " OWNER("api") ", " FROM("web"), APPLIED,
		 SV_MARK_OWNED, false},
		{"another registration's", REASON, STAMPS ", " P "clustersummary: capi-fleet-edge",
		 APPLIED, SV_MARK_OWNED, false},
		{"the other pass", REASON, STAMPS ", " P "deploymenttype: Local", APPLIED,
		 SV_MARK_OWNED, false},
		{"LeavePolicies", REASON, HASH, APPLIED, SV_MARK_LEFT_BEHIND, false},
		{"label removed", "", STAMPS, APPLIED, SV_MARK_DAMAGED, false},
		{"a ReplicaSet", "", STAMPS, BY("kube-controller-manager", "Update"),
		 SV_MARK_COPIED, false},
		{"Endpoints, read without owners", REASON, "", "", SV_MARK_COPIED, false},
		{"an operator's whole copy", REASON, STAMPS, BY("manager", "Update"),
		 SV_MARK_COPIED, false},
		{"a child, read without owners", REASON, STAMPS,
		 "ownerReferences: [{apiVersion: a/v1, controller: true}]", SV_MARK_COPIED, false},
		{"Helm's", "", "meta.helm.sh/release-name: cache", "", SV_MARK_HELM, false},
		{"unmarked", "", "", "", SV_MARK_NONE, false},
	};
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_auto_t *object =
			object_with(rows[i].labels, rows[i].annotations, rows[i].rest);
		struct sv_stamps stamps = sv_stamps_read(object);
		if (stamps.mark != rows[i].mark ||
		    sv_stamps_belong_to(&stamps, &summary, SV_FEATURE_RESOURCES, false) !=
			    rows[i].ours)
			fail_msg("%s: mark %d", rows[i].trap, stamps.mark);
	}
	json_auto_t *heir = object_with(REASON, STAMPS, "");
	sv_json_set_text(heir, "apiVersion", SV_CONFIG_API);
	sv_json_set_text(heir, "kind", "ClusterSummary");
	assert_int_equal(sv_stamps_read(heir).mark, SV_MARK_COPIED);
}

TEST(conflicts_follow_references_owners_and_tiers)
{
	static const struct {
		const char *trap, *annotations, *rest;
		enum sv_claim claim;
	} rows[] = {
		{"ours", STAMPS, "", SV_CLAIM_FREE},
		{"unstamped", "", "", SV_CLAIM_FREE},
		{"an equal tier", OWNER("api") ", " P "owner-tier: '100'", "", SV_CLAIM_CONFLICT},
		{"a higher tier", OWNER("api") ", " P "owner-tier: '101'", "", SV_CLAIM_TAKEOVER},
		{"an unreadable tier", OWNER("api") ", " P "owner-tier: 1x", "", SV_CLAIM_TAKEOVER},
		{"moved between our sources",
		 OWNER("web") ", " FROM("old") ", " P "owner-tier: '100'", "", SV_CLAIM_CONFLICT},
		{"from a source of a higher tier",
		 OWNER("web") ", " FROM("old") ", " P "reference-tier: '200'", "", SV_CLAIM_FREE},
		{"an old owner", P "owner-tier: '100'", OLD_OWNER("api"), SV_CLAIM_CONFLICT},
		{"ourselves as an old owner", "", OLD_OWNER("web"), SV_CLAIM_FREE},
	};
	struct sv_origin origin = {.stamp = {"", "ConfigMap", "addons", "web"}, .tier = 100};
	struct sv_wanted wanted = {.origin = &origin};
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_auto_t *live = object_with("", rows[i].annotations, rows[i].rest);
		if (sv_claim_object(&summary, &wanted, live, NULL) != rows[i].claim)
			fail_msg("%s", rows[i].trap);
	}
}

TEST(a_record_ignores_versions_and_is_whole_only_once_provisioned)
{
	json_auto_t *configuration = document(
		"status: {clusterProfileResources: [{clusterProfileName: web, Features: "
		"[{featureID: "
		"Resources, resources: [{group: apps, version: v1, kind: Deployment, namespace: a, "
		"name: b, deploymentType: Local}]}]}]}");
	json_auto_t *record = sv_record_read(configuration);
	const json_t *feature = sv_record_feature_peek(record, &summary, SV_FEATURE_RESOURCES);
	struct sv_ref ref = {"apps/v2", "Deployment", "a", "b"};
	assert_true(sv_record_lists(feature, ref, true));
	assert_false(sv_record_lists(feature, ref, false));

	json_auto_t *done = document(
		"status: {featureSummaries: [{featureID: Resources, status: Provisioned}]}");
	json_auto_t *failed =
		document("status: {featureSummaries: [{featureID: Resources, status: Failed}]}");
	assert_true(sv_record_is_whole(feature, &summary, done, SV_FEATURE_RESOURCES));
	assert_false(sv_record_is_whole(feature, &summary, failed, SV_FEATURE_RESOURCES));
	assert_false(sv_record_is_whole(NULL, &summary, done, SV_FEATURE_RESOURCES));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_what_sveltos_wrote_and_fully_stamped_is_owned),
		cmocka_unit_test(conflicts_follow_references_owners_and_tiers),
		cmocka_unit_test(a_record_ignores_versions_and_is_whole_only_once_provisioned),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
