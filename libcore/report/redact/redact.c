#include "report/redact/redact.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "doc/masking/embedded.h"
#include "fleet/names.h"
#include "fleet/spec.h"
#include "fleet/spec_secrets.h"
#include "karmada/member/stamps.h"
#include "kube/transport/read.h"
#include "kube/transport/snapshot_format.h"
#include "report/redact/helm.h"
#include "report/redact/pods.h"
#include "report/redact/tainted.h"

struct redaction {
	const struct sv_masking *masking;
	json_t *known;  /* "NAMESPACE/NAME" of the Secrets whose values were read */
	json_t *masked; /* the same, of clusters that templates would now see otherwise */
	json_t *tainted;
	size_t withheld;
};

static void mark(json_t *set, const char *namespace, const char *name)
{
	sv_auto_free char *key = sv_format("%s/%s", namespace, name);
	json_object_set_new(set, key, json_true());
}

static bool is_marked(const json_t *set, const char *namespace, const char *name)
{
	sv_auto_free char *key = sv_format("%s/%s", namespace, name);
	return json_object_get(set, key);
}

/*
 * Sveltos' and Karmada's own objects are never withheld: commands list them for the whole fleet,
 * and one that was withheld would fail the whole list.
 */
static bool is_record(const json_t *object)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	return sv_ends(group, ".projectsveltos.io") || sv_ends(group, ".karmada.io") ||
	       sv_equal(group, "cluster.x-k8s.io");
}

static bool is_summary(const json_t *object)
{
	return sv_object_is(object, "config.projectsveltos.io", "ClusterSummary");
}

/* Keeps the labels of records and Helm's Secrets unmasked, since lists select by them. */
static void publish_labels(const struct sv_masking *masking, const json_t *object)
{
	if (!is_record(object) && !sv_equal(sv_object_label(object, "owner"), "helm"))
		return;
	sv_json_each_member(key, value, sv_at(object, "metadata", "labels"))
		json_object_set_new(masking->names, sv_json_text_peek(value), json_true());
}

/* Where values of a profile's Secrets may be, past ones too, which no comparison would find. */
enum reach {
	REACH_UNKNOWN,
	REACH_NOWHERE,
	REACH_MESSAGES,
	REACH_OBJECTS,
};

static char *owner_of(const json_t *object)
{
	sv_json_each(owner, sv_at(object, "metadata", "ownerReferences"))
		if (sv_one_of(sv_object_kind(owner), "ClusterProfile", "Profile"))
			return sv_format("%s/%s", sv_object_kind(owner), sv_text_at(owner, "name"));
	return sv_format("%s/%s", sv_object_annotation(object, SV_KEY("owner-kind")),
			 sv_object_annotation(object, SV_KEY("owner-name")));
}

static enum reach reach_of(const struct sv_masking *masking, const json_t *owned)
{
	sv_auto_free char *owner = owner_of(owned);
	return (enum reach)json_integer_value(json_object_get(masking->specs, owner));
}

static void study_summary(const struct sv_masking *masking, const json_t *summary)
{
	const json_t *spec = sv_at(summary, "spec", "clusterProfileSpec");
	enum reach reach = sv_spec_reads_secrets(spec) ? REACH_MESSAGES : REACH_NOWHERE;
	if (sv_spec_spreads_secrets(spec))
		reach = REACH_OBJECTS;
	sv_auto_free char *owner = owner_of(summary);
	if (reach > reach_of(masking, summary) && !sv_equal(owner, "/"))
		json_object_set_new(masking->specs, owner, json_integer(reach));
}

void sv_redact_study(const struct sv_masking *masking, const json_t *member)
{
	sv_json_each(object, sv_at(member, "items")) {
		struct sv_ref ref = sv_ref_of(object);
		const char *const names[] = {ref.api_version, ref.kind, ref.namespace, ref.name};
		for (size_t i = 0; i < SV_COUNT(names); i++)
			json_object_set_new(masking->names, names[i], json_true());
		publish_labels(masking, object);
		if (is_summary(object))
			study_summary(masking, object);
		sv_embedded_register(masking->secrets, object);
		sv_helm_secret_register(masking, object);
	}
}

static void withhold(struct redaction *redaction, json_t *object)
{
	redaction->withheld += !sv_true_at(object, SV_SNAPSHOT_PARTIAL);
	json_auto_t *keys = sv_json_sorted_keys(object);
	sv_json_each(key, keys) {
		const char *text = sv_json_text_peek(key);
		if (!sv_one_of(text, "apiVersion", "kind", "metadata", "type"))
			json_object_del(object, text);
	}
	json_object_del(sv_at(object, "metadata", "annotations"), SV_LAST_APPLIED);
	json_object_set_new(object, SV_SNAPSHOT_PARTIAL, json_true());
}

/* Other tools copy a Secret's values into annotations, and a hash can be guessed at. */
static void mask_unless_stamps(json_t *map)
{
	sv_json_each_member(key, value, map) {
		bool ours = sv_contains(key, "projectsveltos.io/") ||
			    sv_contains(key, "helm.sh/") || sv_contains(key, "karmada.io/") ||
			    sv_equal(key, "app.kubernetes.io/managed-by");
		if (!ours || sv_equal(key, SV_KEY("hash")))
			json_string_set(value, SV_MASK);
	}
}

static void redact_secret(struct redaction *redaction, json_t *secret)
{
	sv_auto_free char *release =
		sv_helm_secret_reduce(redaction->masking, secret, redaction->tainted);
	mask_unless_stamps(sv_at(secret, "metadata", "annotations"));
	if (sv_equal(sv_object_annotation(secret, SV_KEY("reference-kind")), "Secret"))
		mask_unless_stamps(sv_at(secret, "metadata", "labels"));
	sv_masking_apply_object(redaction->masking, secret);
	if (release)
		json_object_set_new(secret, "data", json_pack("{ss}", "release", release));
	else
		withhold(redaction, secret);
}

static void mask_spec(const struct redaction *redaction, json_t *spec, bool cluster_masked)
{
	bool masked[SV_FEATURE_COUNT] = {0};
	sv_json_each_member(key, value, spec) {
		const json_t *entries[SV_FEATURE_COUNT];
		bool of_a_feature = false;
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
			entries[feature] = sv_spec_entries_peek(spec, feature);
			of_a_feature |= entries[feature] == value;
		}
		bool lost = sv_masking_apply(redaction->masking, spec, key) > SV_LOST_PROSE;
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
			masked[feature] |= lost && (!of_a_feature || entries[feature] == value);
	}
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (masked[feature] || cluster_masked)
			sv_json_add_unique(sv_json_ensure_array_peek(spec, SV_SNAPSHOT_MASKED),
					   sv_feature_name_peek(feature));
	}
}

static bool refers_to_unread_secret(const struct redaction *redaction, const json_t *value,
				    const char *home)
{
	if (sv_equal(sv_object_kind(value), "Secret"))
		return !is_marked(redaction->known, sv_or(sv_text_at(value, "namespace"), home),
				  sv_text_at(value, "name"));
	sv_json_each(item, value)
		if (refers_to_unread_secret(redaction, item, home))
			return true;
	sv_json_each_member(key, member, value)
		if (refers_to_unread_secret(redaction, member, home))
			return true;
	return false;
}

/* With all else in view, a hash would confirm a guess at the Secret values that it covers. */
static void mask_hashes(json_t *value)
{
	sv_json_each(item, value)
		mask_hashes(item);
	sv_json_each_member(key, member, value) {
		if (json_string_length(member) && (sv_equal(key, "hash") || sv_ends(key, "Hash")))
			json_string_set(member, SV_MASK);
		mask_hashes(member);
	}
}

/* Without its hash, a release's values are compared with those that Helm stored. */
static void mask_summary_hashes(json_t *summary, const json_t *spec)
{
	bool templates = sv_spec_reads_secrets(sv_at(spec, "templateResourceRefs"));
	mask_hashes(sv_at(summary, "status", "featureSummaries"));
	sv_json_each(release, sv_at(summary, "status", "helmReleaseSummaries")) {
		if (templates || sv_spec_reads_secrets(sv_spec_entries_peek(spec, SV_FEATURE_HELM)))
			json_object_del(release, "valuesHash");
		if (templates || sv_spec_reads_secrets(sv_at(spec, "patchesFrom")))
			json_string_set(sv_at(release, "patchesHash"), SV_MASK);
	}
}

static void redact_summary(const struct redaction *redaction, json_t *summary)
{
	json_t *spec = sv_at(summary, "spec", "clusterProfileSpec");
	const char *namespace = sv_object_namespace(summary);
	sv_json_each(feature, sv_at(summary, "status", "featureSummaries")) {
		bool dry_run = sv_starts(sv_text_at(feature, "failureMessage"), "mode is DryRun");
		if (!dry_run && refers_to_unread_secret(redaction, spec, namespace))
			sv_masking_blank_messages(feature);
	}
	if (refers_to_unread_secret(redaction, spec, namespace)) {
		json_t *status = sv_at(summary, "status");
		sv_masking_blank_messages(sv_at(status, "helmReleaseSummaries"));
		if (*sv_text_at(status, "failureMessage"))
			sv_json_set_text(status, "failureMessage", SV_MASKING_WITHHELD);
	}
	if (sv_spec_reads_secrets(spec)) {
		sv_masking_blank_quotations(sv_at(summary, "status"));
		mask_summary_hashes(summary, spec);
	}
	mask_spec(redaction, spec,
		  is_marked(redaction->masked, namespace,
			    sv_text_at(summary, "spec", "clusterName")));
	sv_masking_apply_object(redaction->masking, summary);
}

/* A dry run's diffs hold values that exist in no Secret yet, or no longer. */
static void blank_diffs(const struct sv_masking *masking, json_t *report)
{
	bool open = reach_of(masking, report) == REACH_NOWHERE;
	sv_json_each_member(key, entries, sv_at(report, "status")) {
		sv_json_each(entry, entries) {
			const char *kind = sv_or(sv_text_at(entry, "resource", "kind"), "Secret");
			const char *action = sv_text_at(entry, "action");
			bool quotes = strchr(sv_text_at(entry, "message"), '\n') ||
				      sv_equal(action, "Error");
			if (quotes && !sv_equal(action, "Conflict") &&
			    (!open || sv_equal(kind, "Secret")))
				sv_masking_blank_messages(entry);
		}
	}
}

/* These repeat the failure messages of the cluster's summaries. */
static void blank_addon_conditions(json_t *check)
{
	sv_json_each(result, sv_at(check, "status", "clusterCondition")) {
		sv_json_each(condition, sv_at(result, "conditions"))
			if (sv_starts(sv_text_at(condition, "type"), "Addons"))
				sv_masking_blank_messages(condition);
	}
}

static void redact_record(const struct redaction *redaction, json_t *record)
{
	const char *kind = sv_object_kind(record);
	if (sv_one_of(kind, "ClusterProfile", "Profile"))
		mask_spec(redaction, sv_at(record, "spec"), false);
	if (sv_equal(kind, "ClusterReport"))
		blank_diffs(redaction->masking, record);
	/* No verdict rests on these, and they do not say which of them cover a Secret. */
	if (sv_one_of(kind, "ResourceSummary", "ConfigurationGroup", "ConfigurationBundle"))
		mask_hashes(record);
	if (sv_equal(kind, "ClusterHealthCheck"))
		blank_addon_conditions(record);
	if (sv_masking_apply_object(redaction->masking, record) > SV_LOST_PROSE &&
	    sv_one_of(kind, "SveltosCluster", "Cluster"))
		mark(redaction->masked, sv_object_namespace(record), sv_object_name(record));
}

static void redact_plain(struct redaction *redaction, json_t *object)
{
	bool deployed = *sv_object_label(object, SV_KEY("reason")) ||
			sv_object_has_annotation(object, "meta.helm.sh/release-name") ||
			sv_copy_is_managed(object);
	bool from_secret =
		sv_equal(sv_object_annotation(object, SV_KEY("reference-kind")), "Secret") ||
		(deployed && reach_of(redaction->masking, object) == REACH_OBJECTS);
	struct sv_masking masking = *redaction->masking;
	masking.sources = sv_object_is(object, "", "ConfigMap") && !deployed;
	/* A source whose Secret manifests are masked still renders all its other objects. */
	enum sv_loss bearable = masking.sources ? SV_LOST_SECRETS : SV_LOST_PROSE;
	if (sv_masking_apply_object(&masking, object) <= bearable && !from_secret)
		return;
	withhold(redaction, object);
	json_string_set(sv_at(object, "metadata", "annotations", SV_KEY("hash")), SV_MASK);
	if (from_secret) {
		mask_unless_stamps(sv_at(object, "metadata", "labels"));
		mask_unless_stamps(sv_at(object, "metadata", "annotations"));
	}
}

static bool body_is_clean(const struct sv_masking *masking, const json_t *encoded)
{
	sv_auto_buffer body = {0};
	sv_auto_buffer unpacked = {0};
	sv_auto_error ignored = {0};
	sv_base64_decode(&body, sv_json_text_peek(encoded), json_string_length(encoded), &ignored);
	bool packed = sv_is_gzip(body.data, body.length);
	if (packed && !sv_gunzip(&unpacked, body.data, body.length, SV_FILE_LIMIT, &ignored))
		return false;
	struct sv_buffer *content = packed ? &unpacked : &body;
	for (size_t i = 0; i < content->length; i++)
		if (!content->data[i])
			content->data[i] = '\n';
	json_auto_t *holder =
		json_pack("{so}", "body", sv_json_bytes(sv_buffer_peek(content), content->length));
	return sv_masking_apply(masking, holder, "body") == SV_LOST_NOTHING;
}

static void redact_read(const struct sv_masking *masking, json_t *read)
{
	sv_masking_apply(masking, sv_at(read, "error"), "message");
	/* A chart may look up what a Secret names. */
	sv_masking_apply(masking, read, "name");
	sv_masking_apply(masking, read, "namespace");
	if (!sv_at(read, "body") || body_is_clean(masking, sv_at(read, "body")))
		return;
	sv_auto_error withheld = {0};
	sv_error_set(&withheld, SV_NOT_IN_SNAPSHOT,
		     "the download holds a Secret; take the snapshot with --show-secrets");
	json_object_del(read, "body");
	json_object_set_new(read, "error", sv_read_error_to_json(&withheld));
}

/* All of an Event is prose, and it may be about an object that a Secret fed. */
static void redact_event(const struct redaction *redaction, json_t *event)
{
	sv_masking_blank_quotations(event);
	sv_masking_apply_object(redaction->masking, event);
}

static void silence_event(json_t *event)
{
	sv_masking_blank_messages(event);
	json_object_del(sv_at(event, "involvedObject"), "fieldPath");
}

static void redact_object(struct redaction *redaction, json_t *object)
{
	if (sv_object_is_secret(object)) {
		if (!sv_true_at(object, SV_SNAPSHOT_PARTIAL))
			mark(redaction->known, sv_object_namespace(object), sv_object_name(object));
		redact_secret(redaction, object);
	} else if (is_record(object)) {
		redact_record(redaction, object);
	} else if (sv_object_is(object, "", "Event") &&
		   !*sv_object_label(object, SV_KEY("reason"))) {
		redact_event(redaction, object);
	} else {
		sv_redact_made_pod(object);
		redact_plain(redaction, object);
	}
}

size_t sv_redact_member(const struct sv_masking *masking, json_t *member)
{
	json_auto_t *known = json_object();
	json_auto_t *masked = json_object();
	json_auto_t *tainted = json_object();
	struct redaction redaction = {masking, known, masked, tainted};
	sv_json_each(object, sv_at(member, "items"))
		if (!is_summary(object))
			redact_object(&redaction, object);
	sv_json_each(object, sv_at(member, "items")) {
		if (is_summary(object))
			redact_summary(&redaction, object);
		else if (!is_record(object) && sv_tainted_strip(tainted, object))
			withhold(&redaction, object);
		else if (sv_object_is(object, "", "Event") && sv_tainted_concerns(tainted, object))
			silence_event(object);
	}
	sv_json_each(read, sv_at(member, "reads"))
		redact_read(masking, read);
	sv_masking_apply(masking, sv_at(member, "gap"), "message");
	return redaction.withheld;
}
