/* The steps from an entry of helmCharts to a release's objects. For this folder only. */
#pragma once

#include "desired/source/patches.h"

/* Sets the release's values and their hash. */
bool sv_helm_merge_values(struct sv_pass *pass, struct sv_wanted_release *release,
			  struct sv_error *err);

struct sv_helm_record {
	const json_t *status;     /* the release's entry of helmReleaseSummaries, or NULL */
	const char *patches_hash; /* NULL when the patches failed */
	bool dry_run;
	int64_t provisioned_at; /* the feature's lastAppliedTime if it is Provisioned, or 0 */
	int64_t bound_at;       /* when the ClusterSummary was made, or 0 */
};

/* Sets the action and what goes with it. Unless the release is `pulled`, `stored` is known. */
void sv_helm_decide(struct sv_wanted_release *release, struct sv_helm_record record);

struct sv_chart {
	struct sv_tree *files; /* to write before helm runs; NULL for a Flux source's own */
	const char *inexact;   /* see struct sv_wanted_release */
	bool has_schema;
	bool unsafe_schema; /* a values schema refers to a file or an address */
};

struct sv_chart_place {
	const struct sv_tree *tree;
	const char *path; /* of the archive or the chart's directory, within the tree */
	const struct sv_chart *chart;
	bool update_dependencies;
};

/* What a decoy needs to run helm as the real render did, without reading anything. */
struct sv_helm_recipe {
	struct sv_chart_place place;
	const char *capabilities;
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
/* Runs `helm template` and the patches. `lax`: the values need not fit the chart's schema. */
const struct sv_objects *sv_helm_render(struct sv_pass *pass,
					const struct sv_wanted_release *release,
					const struct sv_patch_set *patches, bool lax,
					struct sv_error *err);

/* What an upgrade would really use, by upgradeOptions and the stored release. */
json_t *sv_helm_effective_values(const struct sv_wanted_release *release);
