/* What Sveltos would deploy for one feature of one summary, with where each object came from. */
#pragma once

#include "controller/helm_release.h"
#include "fleet/fleet.h"

/* Shared by all threads: identical inputs are parsed and rendered once. */
struct sv_renderer;
struct sv_releases;
struct sv_insights;

/* All of it must outlive the renderer. */
struct sv_renderer_options {
	struct sv_management_cache *cache;
	const struct sv_install *install;
	const json_t *checkouts; /* from sv_checkouts_read() */
	bool allow_remote;
	/* A template that can read a Secret made some of what is laid over the cache. */
	bool overlay_saw_secret;
	struct sv_secrets *secrets; /* gains credentials; NULL when nothing is to be masked */
	const atomic_bool *cancelled;
	bool from_snapshot;
	struct sv_secrets *collected; /* or NULL; gains the secret values of all that is rendered */
	struct sv_insights *insights; /* set along with that */
};

enum sv_helm_mode {
	/* Uses Helm's stored manifest. Renders only in pull mode, or when none is stored. */
	SV_HELM_STORED,
	SV_HELM_RENDERED,    /* the chart is always rendered too */
	SV_HELM_STORED_ONLY, /* it never is */
};

/*
 * The calling thread's connections. Without `api`, whether a kind is namespaced is inferred from
 * well-known kinds and the rendered CRDs.
 */
struct sv_target {
	struct sv_api *api;           /* the managed cluster, or NULL */
	struct sv_api *management;    /* for Local objects, or NULL */
	struct sv_releases *releases; /* on `api`, shared by the cluster's summaries; or NULL */
	enum sv_helm_mode helm;
	/* It is to be compared with live objects, for which charts are looked at more closely. */
	bool compared;
	bool with_subchart_crds; /* a stored release's chart is fetched to learn them */
	bool charts_optional;    /* the render only adds to what Helm stored */
	bool unproposed;         /* sources are read as they are, whatever the proposed files say */
};

/* One reference of the spec. Texts are never NULL. */
struct sv_origin {
	/* Resolved. A remoteURL has only a name, the URL; a chart is "HelmRelease" and its name. */
	const char *kind;
	const char *namespace;
	const char *name;
	struct sv_ref stamp; /* as the reference-* annotations spell it */
	size_t position;     /* among the feature's entries */
	json_int_t tier;
	bool local;
	bool force;
	bool templated; /* of policyRefs: it may read the cluster */
	bool skip_namespace_creation;
	const json_t *subresources; /* array of names, or NULL */
	bool secret; /* its content or values come from a Secret, or its templates can see one */
	int64_t written_at; /* the last write to a ConfigMap or Secret; 0 when unknown */
	/* For Lua: as in sv_lua_render(), and the last write to its resources or methods. */
	bool sampled;
	int64_t inputs_written_at;
};

struct sv_wanted_release;

/* How Sveltos writes an object of a chart's crds/. */
enum sv_crd_rule {
	SV_CRD_NONE,     /* it does not, or the object is from elsewhere */
	SV_CRD_CREATED,  /* if it is absent at the install, and never again */
	SV_CRD_APPLIED,  /* by the install, over any that is there */
	SV_CRD_UPGRADED, /* before each upgrade */
	SV_CRD_SHIPPED,  /* in pull mode, like any other object */
};

/* What a chart makes anew in an object each time; see desired/helm/regenerated.h. */
struct sv_regenerated {
	const json_t *twin; /* the object as another render gave it */
	json_t *places;     /* its keys are the JSON Pointers at which the two differ */
};

struct sv_wanted {
	/* Namespace adjusted, unstamped, stringData as written. Shared: read or deep-copy it. */
	const json_t *object;
	const char *hash;     /* "sha256:..."; "" for Helm's objects. See sv_wanted_has_hash() */
	const char *own_hash; /* a hash annotation that its source gave it, or NULL */
	const char *key;      /* the section or file within the origin, or "" */
	const struct sv_origin *origin;
	const struct sv_wanted_release *release; /* NULL unless Helm's */
	const json_t *excluded; /* driftExclusions' pointers; NULL when there are none */
	bool local;
	bool force;         /* by the reference or by forceRecreate */
	bool ignores_drift; /* driftDetectionIgnore */
	bool kept;          /* helm.sh/resource-policy: keep */
	bool unserved;      /* the target lacks this kind, so its scope is inferred */
	bool stored;        /* it is from the manifest that Helm stored */
	enum sv_crd_rule crd_rule;
	/* `object` as rendered: with labels that are not strings, and with regenerated values. */
	const json_t *hashed;
	struct sv_regenerated *regenerated; /* or NULL */
};

struct sv_wanted_list {
	struct sv_wanted *all; /* in order of application; an object may occur twice */
	size_t count;
};

enum sv_release_action {
	SV_RELEASE_UNKNOWN, /* the stored release could not be read, or the values not rendered */
	SV_RELEASE_NOTHING,
	SV_RELEASE_INSTALL,
	SV_RELEASE_UPGRADE, /* another version, or the release is not `deployed` */
	SV_RELEASE_UPDATE,  /* the same version with other values or patches */
	SV_RELEASE_UNINSTALL,
	SV_RELEASE_CONFLICT, /* the summary's status says that another one manages it */
};

/* options.postRenderStrategy */
enum sv_hook_patching {
	SV_HOOKS_COMBINED,
	SV_HOOKS_SEPARATE,
	SV_HOOKS_UNPATCHED,
};

struct sv_wanted_release {
	/* With templates rendered. */
	const char *name;
	const char *namespace;
	const char *repository;
	const char *chart;
	const char *version;
	const json_t *entry;  /* all of its helmCharts entry */
	const json_t *shaped; /* the members of that which a Secret shaped, or NULL */
	const struct sv_origin *origin;
	bool uninstall;          /* helmChartAction */
	const json_t *values;    /* merged; NULL when they failed */
	const char *values_hash; /* as helmReleaseSummaries has it, or "" */

	enum sv_release_action action;   /* what Sveltos would do next, drift repair aside */
	const char *reason;              /* for that action, as a sentence without values; or "" */
	const struct sv_release *stored; /* NULL when absent or unread */
	/* Hooks are in neither, nor is crds/ unless `pulled`. */
	struct sv_wanted_list stored_objects;
	struct sv_wanted_list rendered_objects;
	struct sv_wanted_list hooks; /* of the render; pull mode ships them like any object */
	struct sv_wanted_list crds;  /* of the chart's crds/, as far as Sveltos writes them */
	/* Under `with_subchart_crds`: why the chart could not be had, or that it adds none. */
	enum sv_code subcharts_unread;
	bool has_all_crds;
	enum sv_hook_patching hook_patching;
	bool has_stored_objects;
	bool rendered;
	bool has_secret_patches;
	bool pulled; /* shipped as plain objects, so Helm stores nothing */
	/* Replaced by an upgrade or rollback outside Sveltos. Changed objects count as values. */
	bool values_replaced;
	bool version_replaced;
	bool values_skipped; /* nobody replaced them: Sveltos took an edit for deployed */
	/* Its spec gives it a Secret's values. Its origin is secret also if it looks one up. */
	bool given_secrets;
	const json_t *found_secrets; /* the objects with secret values that it looked up, or NULL */
	bool lost_secret; /* a Secret that it looked up is absent, or has an empty value */
	bool guessed;     /* a snapshot withheld one, so what is made of it is unknown */
	struct sv_helm_recipe *recipe; /* how helm was run, or NULL */
};

/* Whether Helm's next write, be it forced, is an upgrade and not an install. */
static inline bool sv_release_is_upgrade(const struct sv_wanted_release *release)
{
	return release->stored && release->stored->state != SV_RELEASE_UNINSTALLED &&
	       release->action != SV_RELEASE_INSTALL;
}

/* `value` is a present or earlier value of the entry's `field`. Masked if a Secret shapes that. */
static inline const char *sv_release_shown_peek(const struct sv_wanted_release *release,
						const char *field, const char *value)
{
	return *value && sv_at(release->shaped, field) ? SV_MASK : value;
}

/* Where a problem lies. Each may be NULL. */
struct sv_culprit {
	const json_t *source; /* {apiVersion, kind, namespace, name} of what is missing or fails */
	const char *key;      /* within that source */
	const struct sv_origin *origin;
};

struct sv_problem {
	struct sv_error error; /* its code is a gap's; its text names the source */
	const struct sv_wanted_release *release; /* the one it concerns, or NULL */
	const char *subject; /* set when the text may quote a Secret: what is safe to say of it */
	struct sv_culprit culprit;
};

struct sv_desired {
	const struct sv_summary *summary;
	enum sv_feature feature;
	/*
	 * Local ones first. For Helm, each release's stored objects under SV_HELM_STORED, or else
	 * its rendered ones, after its `crds` if they are to be compared; none of a release that is
	 * to be uninstalled, or in conflict.
	 */
	struct sv_wanted_list objects;
	struct sv_wanted_release **releases;
	size_t release_count;
	struct sv_problem *problems;
	size_t problem_count;
	json_t *warnings; /* sentences about mistakes that Sveltos swallows */
	bool complete;    /* no problems: only then is an object that is not here unwanted */
	struct sv_holdings *holdings;
};

void sv_desired_free(struct sv_desired *desired);
SV_DEFINE_CLEANUP(struct sv_desired, sv_desired_free)
