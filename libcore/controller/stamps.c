#include "controller/stamps.h"

#include <stdint.h>

#include "base/text.h"
#include "controller/compat/stamps.h"
#include "doc/managed_fields.h"
#include "fleet/identity.h"

#define DEFAULT_REFERENCE_TIER 100

static json_int_t read_tier(const json_t *object, const char *key, json_int_t fallback)
{
	const char *text = sv_object_annotation(object, key);
	char *end = NULL;
	long long tier = strtoll(text, &end, 10);
	return end == text || *end || tier == 0 || tier > INT32_MAX ? fallback : tier;
}

static void read_owner(struct sv_stamps *stamps, const json_t *object)
{
	stamps->owner_kind = sv_object_annotation(object, SV_KEY("owner-kind"));
	stamps->owner_name = sv_object_annotation(object, SV_KEY("owner-name"));
	stamps->owner_tier = read_tier(object, SV_KEY("owner-tier"), INT32_MAX);
	const json_t *owner = *stamps->owner_name ? NULL : sv_compat_owner_reference_peek(object);
	if (owner) {
		stamps->owner_kind = sv_text_at(owner, "kind");
		stamps->owner_name = sv_text_at(owner, "name");
	}
}

static void read_reference(struct sv_stamps *stamps, const json_t *object)
{
	const json_t *from = sv_compat_reference_stamps_peek(object);
	stamps->reference = (struct sv_ref){"", sv_text_at(from, SV_KEY("reference-kind")),
					    sv_text_at(from, SV_KEY("reference-namespace")),
					    sv_text_at(from, SV_KEY("reference-name"))};
	stamps->has_reference = sv_at(from, SV_KEY("reference-name")) != NULL;
	stamps->reference_tier =
		read_tier(object, SV_KEY("reference-tier"), DEFAULT_REFERENCE_TIER);
}

static bool has_other_controller(const json_t *object)
{
	sv_json_each(owner, sv_at(object, "metadata", "ownerReferences"))
		if (sv_true_at(owner, "controller") && !sv_owner_is_sveltos(owner))
			return true;
	return false;
}

static bool is_copy(const struct sv_stamps *stamps, const json_t *object)
{
	if (!sv_object_tracks_writers(object))
		return has_other_controller(object) || (!*stamps->hash && !*stamps->owner_name);
	if (sv_is_crd(sv_ref_of(object)) && sv_object_written_by(object, SV_MANAGER_BINARY, false))
		return false;
	return !sv_object_written_by(object, SV_MANAGER_APPLY, true);
}

static bool has_only_kubectl_stamps(const json_t *object)
{
	bool stamped = false;
	sv_json_each(entry, sv_at(object, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (!sv_at(writer.fields, "f:metadata", "f:labels", "f:" SV_REASON_LABEL))
			continue;
		if (!sv_starts(writer.manager, "kubectl"))
			return false;
		stamped = true;
	}
	return stamped && !has_other_controller(object);
}

static enum sv_mark classify(struct sv_stamps *stamps, const json_t *object)
{
	bool labelled = *sv_object_label(object, SV_REASON_LABEL) != '\0';
	bool owned = *stamps->owner_name != '\0';
	if (!labelled && !owned && !*stamps->hash && !stamps->has_reference)
		return *stamps->release_name ? SV_MARK_HELM : SV_MARK_NONE;
	bool whole = stamps->feature != SV_FEATURE_COUNT && owned && stamps->has_reference;
	/* A profile that a profile deployed hands its labels and annotations down. */
	if (sv_object_is(object, SV_CONFIG_GROUP, "ClusterSummary"))
		return SV_MARK_COPIED;
	if (is_copy(stamps, object)) {
		stamps->by_hand = whole && has_only_kubectl_stamps(object);
		return stamps->by_hand ? SV_MARK_OWNED : SV_MARK_COPIED;
	}
	if (whole)
		return SV_MARK_OWNED;
	if (labelled && *stamps->hash && !owned && !stamps->has_reference)
		return SV_MARK_LEFT_BEHIND;
	return SV_MARK_DAMAGED;
}

struct sv_stamps sv_stamps_read(const json_t *object)
{
	struct sv_stamps stamps = {
		.feature = sv_feature_from_name(sv_object_label(object, SV_REASON_LABEL)),
		.hash = sv_object_annotation(object, SV_KEY("hash")),
		.cluster = sv_object_annotation(object, SV_KEY("clustersummary")),
		.deployment_type = sv_object_annotation(object, SV_KEY("deploymenttype")),
		.release_name = sv_object_annotation(object, "meta.helm.sh/release-name"),
		.release_namespace = sv_object_annotation(object, "meta.helm.sh/release-namespace"),
	};
	read_owner(&stamps, object);
	read_reference(&stamps, object);
	stamps.mark = classify(&stamps, object);
	if (stamps.mark == SV_MARK_HELM)
		stamps.feature = SV_FEATURE_HELM;
	return stamps;
}

bool sv_stamps_name_profile(const struct sv_stamps *stamps, const struct sv_profile *profile)
{
	if (!sv_equal(stamps->owner_kind, profile->kind))
		return false;
	if (sv_equal(stamps->owner_name, profile->name))
		return true;
	sv_auto_free char *qualified = sv_format("%s/%s", profile->namespace, profile->name);
	return sv_equal(stamps->owner_name, qualified);
}

bool sv_stamps_fit_cluster(const struct sv_stamps *stamps, const struct sv_cluster *cluster,
			   bool local)
{
	sv_auto_free char *stamp = sv_cluster_stamp(cluster);
	return sv_one_of(stamps->deployment_type, "", local ? "Local" : "Remote") &&
	       sv_one_of(stamps->cluster, "", stamp);
}

bool sv_stamps_belong_to(const struct sv_stamps *stamps, const struct sv_summary *summary,
			 enum sv_feature feature, bool local)
{
	return stamps->mark == SV_MARK_OWNED && stamps->feature == feature &&
	       sv_equal(stamps->owner_kind, summary->profile->kind) &&
	       sv_equal(stamps->owner_name, summary->profile->name) &&
	       sv_stamps_fit_cluster(stamps, summary->cluster, local);
}

char *sv_stamps_profile_id(const struct sv_stamps *stamps, const struct sv_cluster *cluster)
{
	if (!*stamps->owner_name)
		return NULL;
	if (cluster && sv_equal(stamps->owner_kind, "Profile") && !strchr(stamps->owner_name, '/'))
		return sv_profile_id("Profile", cluster->namespace, stamps->owner_name);
	return sv_format("%s/%s", stamps->owner_kind, stamps->owner_name);
}
