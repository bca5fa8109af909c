#include "karmada/policy/manifest.h"

#include "base/text.h"
#include "karmada/policy/overriders.h"
#include "karmada/policy/schedule.h"
#include "karmada/policy/shares.h"
#include "karmada/policy/workload.h"

#define JOB_UID_LABELS "controller-uid", "batch.kubernetes.io/controller-uid"

#define drop(object, ...) drop_keys(object, SV_WORDS(__VA_ARGS__))

static void drop_keys(json_t *object, const char *const *keys)
{
	for (; *keys; keys++)
		json_object_del(object, *keys);
}

static void drop_if_empty(json_t *holder, const char *key)
{
	if (!json_object_size(sv_at(holder, key)))
		json_object_del(holder, key);
}

static bool is_stamp(const char *key)
{
	for (const char *const *prefix = SV_WORDS(
		     "propagationpolicy.karmada.io/", "clusterpropagationpolicy.karmada.io/",
		     "resourcebinding.karmada.io/", "clusterresourcebinding.karmada.io/",
		     "work.karmada.io/", "resourcetemplate.karmada.io/managed-");
	     *prefix; prefix++)
		if (sv_starts(key, *prefix))
			return true;
	return sv_one_of(key, "karmada.io/managed", "resourcetemplate.karmada.io/uid",
			 "resourcetemplate.karmada.io/generation", SV_LAST_APPLIED);
}

static void drop_stamps(json_t *metadata, const char *field)
{
	json_t *map = sv_at(metadata, field);
	json_auto_t *keys = sv_json_sorted_keys(map);
	sv_json_each(key, keys)
		if (is_stamp(json_string_value(key)))
			json_object_del(map, json_string_value(key));
	drop_if_empty(metadata, field);
}

/* Karmada leaves the uid in the Job's own labels, where nothing can foresee it. */
static void prune_job(json_t *job)
{
	json_t *spec = sv_at(job, "spec");
	drop(spec, "ttlSecondsAfterFinished");
	if (sv_true_at(spec, "manualSelector"))
		return;
	drop(sv_at(job, "metadata", "labels"), JOB_UID_LABELS);
	drop(sv_at(spec, "selector", "matchLabels"), JOB_UID_LABELS);
	drop(sv_at(spec, "template", "metadata", "labels"), JOB_UID_LABELS, "job-name",
	     "batch.kubernetes.io/job-name");
	drop_if_empty(sv_at(spec, "selector"), "matchLabels");
	drop_if_empty(spec, "selector");
}

static void prune_tokens(json_t *account)
{
	sv_auto_free char *prefix = sv_format("%s-token-", sv_object_name(account));
	json_t *secrets = sv_at(account, "secrets");
	for (size_t i = json_array_size(secrets); i--;)
		if (sv_starts(sv_text_at(json_array_get(secrets, i), "name"), prefix))
			json_array_remove(secrets, i);
}

/* What each member makes for itself. Karmada goes by the kind's name alone. */
static void prune_by_kind(json_t *manifest)
{
	const char *kind = sv_object_kind(manifest);
	json_t *spec = sv_at(manifest, "spec");
	json_t *annotations = sv_at(manifest, "metadata", "annotations");
	if (sv_equal(kind, "Deployment")) {
		drop(annotations, "deployment.kubernetes.io/revision",
		     "deployment.kubernetes.io/revision-history");
	} else if (sv_equal(kind, "Job")) {
		prune_job(manifest);
	} else if (sv_equal(kind, "ServiceAccount")) {
		prune_tokens(manifest);
	} else if (sv_equal(kind, "Service") && !sv_equal(sv_text_at(spec, "clusterIP"), "None")) {
		drop(spec, "clusterIP", "clusterIPs");
	} else if (sv_equal(kind, "PersistentVolumeClaim")) {
		drop(annotations, "volume.kubernetes.io/selected-node");
	} else if (sv_equal(kind, "Secret") &&
		   sv_equal(sv_text_at(manifest, "type"), "kubernetes.io/service-account-token")) {
		drop(annotations, "kubernetes.io/service-account.uid");
		drop(manifest, "data");
	}
}

json_t *sv_manifest_content(const json_t *manifest)
{
	json_t *content = json_deep_copy(manifest);
	json_t *metadata = sv_at(content, "metadata");
	drop(content, "status");
	drop(metadata, "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
	     "generation", "managedFields", "resourceVersion", "selfLink", "uid", "ownerReferences",
	     "finalizers");
	prune_by_kind(content);
	drop_stamps(metadata, "labels");
	drop_stamps(metadata, "annotations");
	return content;
}

/* Its own schedule goes before those of the bindings that need it. */
static const json_t *share_peek(const json_t *binding, const char *member)
{
	const json_t *entry = sv_json_find_peek(sv_at(binding, "spec", "clusters"), "name", member);
	sv_json_each(dependent, sv_at(binding, "spec", "requiredBy"))
		if (!entry)
			entry = sv_json_find_peek(sv_at(dependent, "clusters"), "name", member);
	return sv_at(entry, "replicas");
}

void sv_manifest_set_count(json_t *manifest, const char *field, const json_t *count)
{
	json_t *spec = sv_at(manifest, "spec");
	if (sv_at(spec, field))
		json_object_set_new(spec, field,
				    !count || json_is_integer(count)
					    ? json_integer(json_integer_value(count))
					    : json_string(SV_UNKNOWN_SHARE));
}

static void set_completions(json_t *job, const json_t *binding, const char *member)
{
	json_auto_t *shares = sv_schedule_recorded(sv_at(binding, "spec"));
	json_auto_t *completions = sv_shares_divide(sv_integer_at(job, "spec", "completions"),
						    shares, sv_text_at(job, "metadata", "uid"));
	const json_t *count = sv_at(completions, member);
	sv_json_each_member(other, share, shares)
		if (json_is_null(share))
			count = share;
	sv_manifest_set_count(job, "completions", count);
}

static void set_share(json_t *manifest, const json_t *binding, const char *member)
{
	const char *field = sv_workload_share_field_peek(manifest);
	if (!field || !sv_binding_is_workload(binding))
		return;
	sv_manifest_set_count(manifest, field, share_peek(binding, member));
	if (sv_at(manifest, "spec", "completions") && sv_binding_divides(binding) &&
	    sv_integer_at(binding, "spec", "replicas"))
		set_completions(manifest, binding, member);
}

json_t *sv_manifest_predict(struct sv_manifest_inputs inputs, json_t *applied, struct sv_error *err)
{
	json_auto_t *manifest = json_deep_copy(inputs.template);
	set_share(manifest, inputs.binding, sv_object_name(inputs.cluster));
	if (!sv_overrides_apply(manifest, inputs.policies, inputs.cluster, applied, err))
		return NULL;
	return sv_manifest_content(manifest);
}
