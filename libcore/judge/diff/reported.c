#include "judge/diff/reported.h"

#include "base/text.h"
#include "controller/spec_copy.h"
#include "doc/masking/quoted.h"
#include "fleet/identity.h"

static const struct {
	const char *name;
	enum sv_feature feature;
} lists[] = {
	{"resourceReports", SV_FEATURE_RESOURCES},
	{"kustomizeResourceReports", SV_FEATURE_KUSTOMIZE},
	{"helmResourceReports", SV_FEATURE_HELM},
	{"releaseReports", SV_FEATURE_HELM},
};

static const struct {
	const char *reported;
	enum sv_verdict action;
	const char *of_release;
} actions[] = {
	{"No Action", SV_NO_ACTION, "none"},      {"Create", SV_WOULD_CREATE, "install"},
	{"Install", SV_WOULD_CREATE, "install"},  {"Update", SV_WOULD_UPDATE, "upgrade"},
	{"Upgrade", SV_WOULD_UPDATE, "upgrade"},  {"Update Values", SV_WOULD_UPDATE, "values"},
	{"Delete", SV_WOULD_DELETE, "uninstall"}, {"Conflict", SV_WOULD_CONFLICT, "conflict"},
};

static char *profile_of(const json_t *report)
{
	const char *kind = "Profile";
	const char *name = sv_object_label(report, SV_KEY("profile-name"));
	if (!*name) {
		kind = "ClusterProfile";
		name = sv_object_label(report, SV_KEY("cluster-profile-name"));
	}
	sv_json_each(owner, sv_at(report, "metadata", "ownerReferences")) {
		if (sv_one_of(sv_text_at(owner, "kind"), "ClusterProfile", "Profile")) {
			kind = sv_text_at(owner, "kind");
			name = sv_text_at(owner, "name");
		}
	}
	return sv_profile_id(kind, sv_object_namespace(report), name);
}

char *sv_reported_key(const json_t *cluster_report)
{
	sv_auto_free char *profile = profile_of(cluster_report);
	const char *type = sv_object_label(cluster_report, SV_KEY("cluster-type"));
	bool capi = *type ? sv_one_of(type, "Capi", "capi")
			  : sv_contains(sv_object_name(cluster_report), "--capi--");
	return sv_format("%s/%s/%s %s", capi ? "Capi" : "Sveltos",
			 sv_object_namespace(cluster_report),
			 sv_text_at(cluster_report, "spec", "clusterName"), profile);
}

char *sv_reported_key_of(const struct sv_cluster *cluster, const struct sv_profile *profile)
{
	return sv_format("%s/%s %s", cluster->type, cluster->id, profile->id);
}

static void set_action(struct sv_finding *finding, const json_t *entry)
{
	const char *reported = sv_text_at(entry, "action");
	const char *message = sv_text_at(entry, "message");
	/* An empty diff is a new hash stamp alone. */
	if ((sv_equal(reported, "Update") && !*message) || sv_starts(message, "No op, already at"))
		reported = "No Action";
	for (size_t i = 0; i < SV_COUNT(actions); i++) {
		if (!sv_equal(reported, actions[i].reported))
			continue;
		finding->verdict = actions[i].action;
		sv_json_set_text(sv_at(finding->details, "release"), "action",
				 actions[i].of_release);
	}
}

static void set_message(const struct sv_finding *finding, const char *message,
			const struct sv_reported_secrecy *secrecy)
{
	struct sv_secrets *secrets = secrecy->secrets;
	json_t *item = finding->details;
	sv_auto_free char *key = sv_ref_key(finding->place.object);
	const json_t *secret_keys = sv_at(secrecy->explained, key);
	enum sv_exposure exposure = secrecy->exposure;
	bool unexplained = exposure == SV_EXPOSURE_MIXED && !secret_keys &&
			   !sv_equal(finding->place.feature, "Helm");
	bool of_secret = sv_equal(finding->place.object.kind, "Secret");
	if (of_secret || unexplained)
		exposure = SV_EXPOSURE_SECRET;
	else if (sv_at(item, "release") && exposure == SV_EXPOSURE_OPEN)
		exposure = SV_EXPOSURE_MIXED;
	if (!secrets)
		exposure = SV_EXPOSURE_OPEN;
	if (sv_starts(message, "--- ") || sv_contains(message, "\n@@ ")) {
		sv_auto_free char *diff = sv_reported_mask(message, secrets, secret_keys, exposure);
		sv_json_set_text(item, "diff", diff);
	} else if (exposure == SV_EXPOSURE_SECRET &&
		   (finding->verdict == SV_WOULD_FAIL || finding->verdict == SV_WOULD_UPDATE) &&
		   !sv_starts(message, "Current version")) {
		sv_json_set_text(item, "message",
				 "Sveltos' message may quote a secret; --show-secrets shows it");
	} else {
		sv_auto_free char *trimmed = sv_trim(message);
		sv_auto_free char *unquoted = sv_mask_quoted_values(trimmed);
		sv_auto_free char *scrubbed = sv_secrets_scrub_text(
			secrets, exposure == SV_EXPOSURE_OPEN ? trimmed : unquoted);
		sv_json_set_text(item, "message", scrubbed);
	}
}

static void add_entry(struct sv_findings *findings, struct sv_place place, const json_t *entry,
		      const struct sv_reported_secrecy *secrecy)
{
	const json_t *resource = sv_at(entry, "resource");
	sv_auto_free char *api_version =
		sv_api_version(sv_text_at(resource, "group"), sv_text_at(resource, "version"));
	struct sv_finding finding = {place, SV_WOULD_FAIL, json_pack("{ss}", "basis", "reported")};
	finding.place.object = sv_ref_from_json(resource);
	finding.place.object.api_version = api_version;
	if (!resource) {
		/* Sveltos puts the release's name under chartName. */
		finding.place.object = sv_release_ref(sv_text_at(entry, "releaseNamespace"),
						      sv_text_at(entry, "chartName"));
		bool removed = sv_equal(sv_text_at(entry, "action"), "Delete");
		sv_json_set_text(sv_json_ensure_object_peek(finding.details, "release"),
				 removed ? "deployedVersion" : "proposedVersion",
				 sv_text_at(entry, "chartVersion"));
	}
	set_action(&finding, entry);
	set_message(&finding, sv_text_at(entry, "message"), secrecy);
	sv_findings_add(findings, finding);
}

struct sv_findings sv_reported_findings(const json_t *cluster_report,
					const struct sv_summary *summary,
					const struct sv_reported_secrecy *secrecy)
{
	struct sv_findings findings = {0};
	for (size_t i = 0; i < SV_COUNT(lists); i++)
		sv_json_each(entry, sv_at(cluster_report, "status", lists[i].name))
			add_entry(&findings, sv_place_feature(summary, lists[i].feature), entry,
				  secrecy);
	return findings;
}

static size_t count_entries(const json_t *cluster_report, enum sv_feature feature)
{
	size_t count = 0;
	for (size_t i = 0; i < SV_COUNT(lists); i++)
		if (lists[i].feature == feature)
			count += json_array_size(sv_at(cluster_report, "status", lists[i].name));
	return count;
}

bool sv_reported_check(const json_t *cluster_report, const struct sv_summary *summary,
		       enum sv_feature feature, struct sv_error *err)
{
	const json_t *entries = sv_spec_entries_peek(summary->spec, feature);
	if (!entries)
		return true;
	json_auto_t *record = sv_summary_object(summary);
	const char *failure = sv_text_at(sv_feature_status_peek(record, feature), "failureMessage");
	if (*failure && !sv_contains(failure, "mode is DryRun"))
		return sv_fail(err, SV_NO_REPORT,
			       "Sveltos' dry run failed, so its report is partial or old; kubectl "
			       "sveltos health gives the cause");
	size_t least = feature == SV_FEATURE_HELM ? json_array_size(entries) : 1;
	if (count_entries(cluster_report, feature) < least)
		return sv_fail(err, SV_NO_REPORT,
			       "the ClusterReport does not cover all of it yet; wait a minute, or "
			       "leave out --reported");
	if (sv_summary_is_outdated(summary))
		return sv_fail(err, SV_NO_REPORT,
			       "the ClusterReport is of an earlier spec of the profile; wait a "
			       "minute, or leave out --reported");
	return true;
}
