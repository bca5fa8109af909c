/* What a live object's labels and annotations say about who deployed it. */
#pragma once

#include "fleet/fleet.h"

#define SV_REASON_LABEL SV_KEY("reason")
#define SV_STAMPED_SELECTOR SV_REASON_LABEL " in (Resources,Kustomize,Helm)"
#define SV_HELM_MANAGED_BY_LABEL "app.kubernetes.io/managed-by"

/* The field managers of Sveltos' server-side applies, and of its other writes and Helm's. */
#define SV_MANAGER_APPLY "application/apply-patch"
#define SV_MANAGER_BINARY "manager"

enum sv_mark {
	SV_MARK_NONE,
	SV_MARK_OWNED,   /* label, owner and reference: Sveltos deployed it and would prune it */
	SV_MARK_DAMAGED, /* Sveltos wrote it, but a stamp that pruning needs is gone */
	SV_MARK_LEFT_BEHIND, /* LeavePolicies took its owner and reference off */
	SV_MARK_COPIED,      /* something else made it, with the marks of a parent or an original */
	SV_MARK_HELM,        /* Helm's alone, whoever ran Helm */
};

/* Texts are borrowed from the object, and "" when absent. */
struct sv_stamps {
	enum sv_mark mark;
	bool by_hand;            /* kubectl made it with all its stamps, as a restore does */
	enum sv_feature feature; /* SV_FEATURE_COUNT when nothing says */
	const char *hash;
	/* From the annotations or, as before v0.52.1, an ownerReference. */
	const char *owner_kind;
	const char *owner_name; /* before v0.42.1, a Profile's was "NAMESPACE/NAME" */
	json_int_t owner_tier;
	/* From the annotations or, as before v1.3, the labels. Its api_version is "". */
	struct sv_ref reference;
	bool has_reference;
	json_int_t reference_tier;
	const char *cluster;         /* as sv_cluster_stamp() */
	const char *deployment_type; /* "Local" or "Remote" */
	const char *release_name;
	const char *release_namespace;
};

/* Read the object with its managedFields where you can: they tell a copy from its original. */
struct sv_stamps sv_stamps_read(const json_t *object);

/* The id of the profile that they name, or NULL. An old Profile's stamp lacks its namespace. */
char *sv_stamps_profile_id(const struct sv_stamps *stamps, const struct sv_cluster *cluster);
bool sv_stamps_name_profile(const struct sv_stamps *stamps, const struct sv_profile *profile);
/* False if the stamps name another cluster, or the other deploymentType. */
bool sv_stamps_fit_cluster(const struct sv_stamps *stamps, const struct sv_cluster *cluster,
			   bool local);
/* Whether Sveltos takes it for this summary's own, and so prunes it once it is not wanted. */
bool sv_stamps_belong_to(const struct sv_stamps *stamps, const struct sv_summary *summary,
			 enum sv_feature feature, bool local);
