/* What the user selected: -c, -l, --shard, -p, -n, --kind and KIND/NAME. Threads may share it. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "doc/object.h"
#include "doc/selector.h"
#include "options/options.h"

/* [[KIND/]NAMESPACE/]NAME. A part that was not given is NULL. */
struct sv_pattern {
	char *text;
	char *kind;
	char *namespace;
	char *name;
	atomic_bool matched;
	atomic_bool kind_exists; /* set by sv_selects_kind() */
};

struct sv_patterns {
	struct sv_pattern *all;
	size_t count;
};

struct sv_selection {
	struct sv_patterns clusters; /* kind is "Sveltos", "Capi" or "Karmada" */
	struct sv_patterns profiles; /* kind is "ClusterProfile" or "Profile" */
	struct sv_patterns objects;  /* kind is as typed: deploy, deployments.apps, ... */
	struct sv_patterns kinds;    /* likewise, and nothing else is set */
	bool seeks_matches; /* -p also asks for clusters that Sveltos has not matched yet */
	char *label_text;
	struct sv_selector *labels;
	char *namespace; /* NULL: every namespace */
	atomic_bool namespace_matched;
	atomic_bool any_cluster_matched; /* -c and -l together, in any shard */
	unsigned long shard;
	unsigned long shard_count; /* 0: not sharded */
};

struct sv_selection *sv_selection_new(const struct sv_options *options, struct sv_error *err);
void sv_selection_free(struct sv_selection *selection);
SV_DEFINE_CLEANUP(struct sv_selection, sv_selection_free)

bool sv_pattern_parse_cluster(struct sv_pattern *pattern, const char *text, struct sv_error *err);
bool sv_pattern_matches(const struct sv_pattern *pattern, const char *kind, const char *namespace,
			const char *name);
void sv_pattern_clear(struct sv_pattern *pattern);

/* Each says whether the thing is selected, and notes which patterns matched. */
bool sv_selects_cluster(struct sv_selection *selection, const char *type, const char *namespace,
			const char *name, const json_t *labels);
bool sv_selects_profile(struct sv_selection *selection, const char *kind, const char *namespace,
			const char *name);
/* Offer it every object examined, clean ones too: a KIND/NAME that never matches is fatal. */
bool sv_selects_object(struct sv_selection *selection, struct sv_ref ref);
/* For --kind. It also notes which KIND/NAME arguments name a kind that exists. */
bool sv_selects_kind(struct sv_selection *selection, const char *api_version, const char *kind);

/* Whether this run's --shard owns what `key` names. */
bool sv_selects_shard(const struct sv_selection *selection, const char *key);
/* The first pattern that nothing has matched yet, or NULL. */
const struct sv_pattern *sv_patterns_unmatched_peek(const struct sv_patterns *patterns);
/* Forgets what has matched. */
void sv_selection_reset(struct sv_selection *selection);
