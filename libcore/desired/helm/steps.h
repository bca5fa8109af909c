/* The steps from an entry of helmCharts to a release's objects. For this folder only. */
#pragma once

#include <stdint.h>

#include "desired/helm/relay/capabilities.h"
#include "desired/helm/relay/lookups.h"
#include "desired/source/patches.h"

/* Sets the release's values and their hash. */
bool sv_helm_merge_values(struct sv_pass *pass, struct sv_wanted_release *release,
			  struct sv_error *err);

/* What the pass has otherwise than the ClusterSummary and the sources that are there now. */
struct sv_helm_edits {
	bool version;
	bool values;
	bool patches;
};

/* Only for older releases, whose status records too little to tell; else nothing is edited. */
struct sv_helm_edits sv_helm_edits_of(struct sv_pass *pass, const struct sv_wanted_release *release,
				      const struct sv_patch_set *patches);

struct sv_helm_record {
	const json_t *status;     /* the release's entry of helmReleaseSummaries, or NULL */
	const char *patches_hash; /* NULL when the patches failed */
	bool dry_run;
	int64_t provisioned_at; /* the feature's lastAppliedTime if it is Provisioned, or 0 */
	int64_t bound_at;       /* when the ClusterSummary was made, or 0 */
	const struct sv_summary *summary;
	struct sv_helm_edits edits;
};

/* Sets the action and what goes with it. Unless the release is `pulled`, `stored` is known. */
void sv_helm_decide(struct sv_wanted_release *release, struct sv_helm_record record);

struct sv_chart {
	struct sv_tree *files; /* to write before helm runs; NULL for a Flux source's own */
	char *version;         /* as its Chart.yaml has it; NULL for a Flux source's */
	json_t *defaults;      /* its own values.yaml, or NULL */
	bool has_crds;         /* it or a subchart has a crds/ */
	bool has_subchart_crds;
	bool has_schema;
	bool unsafe_schema; /* a values schema refers to a file or an address */
};

struct sv_chart_place {
	const struct sv_tree *tree;
	const char *path; /* of the archive or the chart's directory, within the tree */
	const struct sv_chart *chart;
	bool update_dependencies;
};

struct sv_helm_rendering {
	struct sv_patch_set patches;
	unsigned trial; /* as in struct sv_template_order */
	bool afresh;    /* as the install was rendered, before the release had objects */
	bool lax;       /* the values need not fit the chart's schema */

	/* Results. */
	const struct sv_objects *objects; /* hooks too */
	int64_t ended_at;
};

/* What a decoy or a later trial needs to run helm as the first render did. */
struct sv_helm_recipe {
	struct sv_chart_place place;
	struct sv_capabilities served;
	struct sv_capabilities capabilities; /* with the kinds of `crds` too */
	struct sv_lookups *lookups;
	uint64_t helm_major;
	const struct sv_objects *crds; /* NULL unless the deploy writes some */
	enum sv_crd_rule crd_rule;
	struct sv_helm_rendering first;
};

/* Downloads the chart, or finds it in a Flux source. */
bool sv_chart_locate(struct sv_pass *pass, const struct sv_wanted_release *release,
		     struct sv_chart_place *place, struct sv_error *err);

/* What helm needs to reach a repository. Texts are never NULL. */
struct sv_chart_login {
	const char *username;
	const char *password;
	const char *authority; /* PEM */
	const char *host;
	bool insecure;
	bool plain_http;
	bool pass_everywhere;
};

bool sv_chart_login_read(struct sv_pass *pass, const struct sv_wanted_release *release,
			 struct sv_chart_login *login, struct sv_error *err);

/* Looks through a chart's files, its packed subcharts included. */
bool sv_chart_inspect(struct sv_files files, struct sv_chart *chart, struct sv_error *err);
/* Fails when updating the dependencies of the chart in `directory` would read outside the tree. */
bool sv_chart_check_dependencies(const struct sv_tree *tree, const char *directory,
				 struct sv_error *err);

/* Sets the release's recipe. `written` is its entry before templates. */
bool sv_helm_prepare(struct sv_pass *pass, struct sv_wanted_release *release, const json_t *written,
		     struct sv_error *err);
/* Runs `helm template` and the patches. */
bool sv_helm_render(struct sv_pass *pass, struct sv_wanted_release *release,
		    struct sv_helm_rendering *rendering, struct sv_error *err);

/* How the next deploy writes the chart's crds/, and how those of the stored release got there. */
enum sv_crd_rule sv_helm_next_crd_rule(const struct sv_pass *pass,
				       const struct sv_wanted_release *release);
enum sv_crd_rule sv_helm_past_crd_rule(const struct sv_wanted_release *release);
/* The crds/ of a prepared release's chart and of its enabled subcharts. */
const struct sv_objects *sv_helm_list_crds(struct sv_pass *pass,
					   const struct sv_wanted_release *release, bool lax,
					   struct sv_error *err);
/* The same for the chart that is deployed. NULL with no error when no subchart has any. */
const struct sv_objects *sv_helm_fetch_crds(struct sv_pass *pass,
					    const struct sv_wanted_release *release,
					    const json_t *written, struct sv_error *err);
/* From an array of files in base64. */
const struct sv_objects *sv_helm_parse_crds(struct sv_pass *pass, const json_t *files,
					    struct sv_error *err);

/* The values that Helm would store with the next revision, by upgradeOptions and `earlier`. */
json_t *sv_helm_next_config(const struct sv_wanted_release *release,
			    const struct sv_release *earlier);
/* What to give `helm template`, so that the chart sees the values that it would in the upgrade. */
json_t *sv_helm_effective_values(const struct sv_wanted_release *release);
