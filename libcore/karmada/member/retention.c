#include "karmada/member/retention.h"

#include "base/text.h"
#include "doc/pointer.h"
#include "karmada/policy/interpreters.h"
#include "lua/script.h"

/* Karmada's built-in rules, and those that it bundles for other projects' kinds. */
static const struct {
	const char *api_version;
	const char *kind;
	const char *const *pointers;
} retained_fields[] = {
	{"v1", "Service", SV_WORDS("/spec/clusterIP", "/spec/healthCheckNodePort")},
	{"v1", "PersistentVolumeClaim", SV_WORDS("/spec/volumeName")},
	{"v1", "PersistentVolume", SV_WORDS("/spec/claimRef")},
	{"v1", "Pod", SV_WORDS("/spec/nodeName", "/spec/serviceAccountName", "/spec/volumes")},
	{"batch/v1", "Job", SV_WORDS("/spec/selector", "/spec/template/metadata/labels")},
	{"apps.kruise.io/v1alpha1", "BroadcastJob", SV_WORDS("/spec/template/metadata/labels")},
	{"argoproj.io/v1alpha1", "Workflow", SV_WORDS("/spec/suspend")},
	{"helm.toolkit.fluxcd.io/v2beta1", "HelmRelease", SV_WORDS("/spec/suspend")},
	{"kustomize.toolkit.fluxcd.io/v1", "Kustomization", SV_WORDS("/spec/suspend")},
	{"source.toolkit.fluxcd.io/v1", "GitRepository", SV_WORDS("/spec/suspend")},
	{"source.toolkit.fluxcd.io/v1beta2", "Bucket", SV_WORDS("/spec/suspend")},
	{"source.toolkit.fluxcd.io/v1beta2", "HelmChart", SV_WORDS("/spec/suspend")},
	{"source.toolkit.fluxcd.io/v1beta2", "HelmRepository", SV_WORDS("/spec/suspend")},
	{"source.toolkit.fluxcd.io/v1beta2", "OCIRepository", SV_WORDS("/spec/suspend")},
};

struct sv_retention sv_retention_load(struct sv_management_cache *cache)
{
	struct sv_list lists[] = {
		{SV_INTERPRETER_API, "ResourceInterpreterCustomization",
		 .skip_managed_fields = true},
		{SV_INTERPRETER_API, "ResourceInterpreterWebhookConfiguration",
		 .skip_managed_fields = true},
	};
	sv_cache_list(cache, lists, SV_COUNT(lists));
	struct sv_retention retention = {json_incref(lists[0].items), json_incref(lists[1].items)};
	for (size_t i = 0; i < SV_COUNT(lists); i++) {
		if (lists[i].error.code && !sv_error_is_absence(&lists[i].error))
			sv_error_copy(&retention.unread, &lists[i].error);
		sv_list_clear(&lists[i]);
	}
	return retention;
}

void sv_retention_clear(struct sv_retention *retention)
{
	json_decref(retention->customizations);
	json_decref(retention->webhook_configurations);
	sv_error_clear(&retention->unread);
}

static void take_field(json_t *manifest, const json_t *live, const char *pointer)
{
	const json_t *value = sv_pointer_peek(live, pointer);
	if (!value)
		return;
	json_auto_t *steps = sv_pointer_split(pointer);
	size_t last = json_array_size(steps) - 1;
	for (size_t i = 0; i < last; i++)
		manifest = sv_json_ensure_object_peek(manifest,
						      sv_json_text_peek(json_array_get(steps, i)));
	json_object_set_new(manifest, sv_json_text_peek(json_array_get(steps, last)),
			    json_deep_copy(value));
}

static void take_mounts(json_t *pod, const json_t *live, const char *list)
{
	sv_json_each(container, sv_at(pod, "spec", list))
		sv_json_mirror_member(container,
				      sv_json_find_peek(sv_at(live, "spec", list), "name",
							sv_text_at(container, "name")),
				      "volumeMounts");
}

static void take_other_entries(json_t *account, const json_t *live, const char *list)
{
	sv_json_each(entry, sv_at(live, list))
		if (!sv_json_find_peek(sv_at(account, list), "name", sv_text_at(entry, "name")))
			json_array_append_new(sv_json_ensure_array_peek(account, list),
					      json_deep_copy(entry));
}

static json_t *apply_built_in(const json_t *manifest, const json_t *live)
{
	json_t *sent = json_deep_copy(manifest);
	struct sv_ref ref = sv_ref_of(manifest);
	for (size_t i = 0; i < SV_COUNT(retained_fields); i++) {
		if (!sv_equal(retained_fields[i].api_version, ref.api_version) ||
		    !sv_equal(retained_fields[i].kind, ref.kind))
			continue;
		for (const char *const *pointer = retained_fields[i].pointers; *pointer; pointer++)
			take_field(sent, live, *pointer);
	}
	if (sv_object_is(sent, "apps", "Deployment") &&
	    sv_equal(sv_object_label(sent, SV_RETAIN_REPLICAS_LABEL), "true")) {
		take_field(sent, live, "/spec/replicas");
	} else if (sv_object_is(sent, "", "Pod")) {
		take_mounts(sent, live, "containers");
		take_mounts(sent, live, "initContainers");
	} else if (sv_object_is(sent, "", "ServiceAccount")) {
		take_other_entries(sent, live, "secrets");
		take_other_entries(sent, live, "imagePullSecrets");
	} else if (sv_object_is(sent, "", "Secret") &&
		   sv_equal(sv_text_at(sent, "type"), "kubernetes.io/service-account-token")) {
		take_field(sent, live, "/data");
	}
	return sent;
}

static const char *webhook_for_peek(const struct sv_retention *retention, struct sv_ref ref)
{
	sv_json_each(configuration, retention->webhook_configurations) {
		sv_json_each(webhook, sv_at(configuration, "webhooks"))
			if (sv_webhook_interprets(webhook, ref, SV_WORDS("*", "Retain")))
				return sv_text_at(webhook, "name");
	}
	return NULL;
}

static struct sv_lua_script script_for(const struct sv_retention *retention, struct sv_ref ref)
{
	sv_json_each(customization, retention->customizations) {
		const json_t *spec = sv_at(customization, "spec");
		const char *text = sv_text_at(spec, "customizations", "retention", "luaScript");
		if (*text && sv_equal(sv_text_at(spec, "target", "apiVersion"), ref.api_version) &&
		    sv_equal(sv_text_at(spec, "target", "kind"), ref.kind))
			return (struct sv_lua_script){sv_object_name(customization), text};
	}
	return (struct sv_lua_script){0};
}

json_t *sv_retention_apply(const struct sv_retention *retention, const json_t *manifest,
			   const json_t *live, struct sv_error *err)
{
	struct sv_ref ref = sv_ref_of(manifest);
	struct sv_lua_script script = script_for(retention, ref);
	if (script.text) {
		json_t *sent = sv_lua_retain(&script, manifest, live, err);
		if (!sent)
			sv_error_set(err, SV_UNSUPPORTED,
				     "the kind's retention script fails here: %s", err->text);
		return sent;
	}
	const char *webhook = webhook_for_peek(retention, ref);
	if (webhook)
		sv_error_set(err, SV_UNSUPPORTED, "the interpreter webhook %s decides that",
			     webhook);
	else if (retention->unread.code)
		sv_error_copy(err, &retention->unread);
	else
		return apply_built_in(manifest, live);
	return NULL;
}
