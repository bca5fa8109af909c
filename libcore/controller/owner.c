#include "controller/owner.h"

#include "base/text.h"
#include "controller/stamps.h"
#include "controller/trigger.h"
#include "fleet/identity.h"

static const struct owner_label {
	const char *api_version;
	const char *kind;
	const char *name;
	const char *namespace;
} owner_labels[] = {
	{SV_LIB_API, "EventTrigger", SV_TRIGGER_LABEL, ""},
	{"kustomize.toolkit.fluxcd.io/v1", "Kustomization", "kustomize.toolkit.fluxcd.io/name",
	 "kustomize.toolkit.fluxcd.io/namespace"},
	{"helm.toolkit.fluxcd.io/v2", "HelmRelease", "helm.toolkit.fluxcd.io/name",
	 "helm.toolkit.fluxcd.io/namespace"},
	{"argoproj.io/v1alpha1", "Application", "argocd.argoproj.io/instance", ""},
};

const json_t *sv_parent_reference_peek(const json_t *object)
{
	const json_t *references = sv_at(object, "metadata", "ownerReferences");
	sv_json_each(reference, references)
		if (sv_true_at(reference, "controller"))
			return reference;
	return json_array_get(references, 0);
}

static json_t *owner_by_label(const json_t *profile)
{
	for (size_t i = 0; i < SV_COUNT(owner_labels); i++) {
		const struct owner_label *label = &owner_labels[i];
		struct sv_ref ref = {label->api_version, label->kind,
				     sv_object_label(profile, label->namespace),
				     sv_object_label(profile, label->name)};
		if (*ref.name)
			return sv_ref_to_json(ref);
	}
	return NULL;
}

json_t *sv_profile_owner(const json_t *profile)
{
	const json_t *parent = sv_parent_reference_peek(profile);
	if (parent) {
		struct sv_ref ref = sv_ref_from_json(parent);
		ref.namespace = sv_object_namespace(profile);
		return sv_ref_to_json(ref);
	}
	struct sv_stamps stamps = sv_stamps_read(profile);
	if (*stamps.owner_name)
		return sv_ref_to_json(
			(struct sv_ref){SV_CONFIG_API, stamps.owner_kind, "", stamps.owner_name});
	json_t *labelled = owner_by_label(profile);
	if (labelled)
		return labelled;
	/* APPLICATION:GROUP/KIND:NAMESPACE/NAME */
	const char *tracking = sv_object_annotation(profile, "argocd.argoproj.io/tracking-id");
	sv_auto_free char *application = sv_copy_bytes(tracking, strcspn(tracking, ":"));
	if (*application)
		return sv_ref_to_json(
			(struct sv_ref){"argoproj.io/v1alpha1", "Application", "", application});
	if (*stamps.release_name)
		return sv_ref_to_json(
			sv_release_ref(stamps.release_namespace, stamps.release_name));
	return NULL;
}

bool sv_key_is_appliers(const char *key, bool on_cluster)
{
	/* People write these two as well, and a selector may read them on a cluster. */
	if (sv_one_of(key, "app.kubernetes.io/instance", SV_HELM_MANAGED_BY_LABEL))
		return !on_cluster;
	return sv_contains(key, ".toolkit.fluxcd.io/") || sv_starts(key, "argocd.argoproj.io/") ||
	       sv_starts(key, "meta.helm.sh/") ||
	       sv_one_of(key, "config.kubernetes.io/origin", SV_REASON_LABEL, SV_STAMP_ANNOTATIONS);
}
