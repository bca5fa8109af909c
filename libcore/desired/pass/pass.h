/* A pass is the rendering of one feature of one summary, on one thread. */
#pragma once

#include "base/map.h"
#include "base/process.h"
#include "base/text.h"
#include "desired/files/tools.h"
#include "desired/files/tree.h"
#include "desired/pass/disguise.h"
#include "desired/pass/memo.h"
#include "desired/pass/wanted.h"
#include "template/template.h"

/* Parsed JSON takes about this many times the bytes of its text. */
#define SV_PARSED_COST 12
/* Each text has limits of its own, but a profile may name thousands. These are for them all. */
#define SV_PASS_MAX_BYTES ((size_t)512 << 20)
#define SV_PASS_MAX_CPU_SECONDS 30

struct sv_renderer {
	struct sv_renderer_options options;
	struct sv_memo *memo;
	struct sv_tools *tools;
};

/* Objects as one section, build or manifest gave them. Shared between threads. */
struct sv_objects {
	json_t *all;
	json_t *hashes;     /* of each as it stands; NULL for Helm's */
	json_t *own_hashes; /* the hash annotation that each came with, or null */
	json_t *warnings;
	size_t weight;
};

struct sv_batch {
	const struct sv_objects *objects;
	const struct sv_origin *origin;
	const char *key;
	struct sv_wanted_release *release;
	struct sv_wanted_list *list; /* of the release */
	enum sv_crd_rule crd_rule;
};

/* What a struct sv_desired owns besides its lists, and what it works out only when asked. */
struct sv_holdings {
	struct sv_renderer *renderer;
	struct sv_target target;
	struct sv_memo_entry **entries;
	size_t entry_count;
	void **blocks;
	size_t block_count;
	json_t *values;

	/* The Secrets that fed templates, values or patches. An absent optional one is NULL. */
	const json_t **inputs;
	size_t input_count;

	struct sv_desired *decoy;
	struct sv_map counterparts; /* each object's counterpart in `decoy` */
	struct sv_secrets *secrets;
	json_t *vocabularies;
	char *input_text;
};

struct sv_pass {
	struct sv_renderer *renderer;
	const struct sv_summary *summary;
	const struct sv_cluster *cluster;
	const json_t *spec;
	const struct sv_target *target;
	struct sv_desired *desired;
	const struct sv_desired *decoy_of; /* set when Secrets are to be disguised */
	enum sv_disguise disguise;
	bool unproposed;           /* as in struct sv_target */
	size_t position;           /* of the entry at hand */
	struct sv_culprit culprit; /* of the next problem */
	struct sv_batch *batches;
	size_t batch_count;

	int64_t started; /* by sv_cpu_microseconds() */
	json_t *held;    /* the shared results in use, keyed by address */
	size_t held_bytes;
	size_t batch_weight; /* a result counts as often as it is used */

	json_t *resources; /* templateResourceRefs by identifier; see sv_context_resources_peek() */
	bool sees_secret;
	struct sv_error resources_error;
	struct sv_template_data *content_data;
	struct sv_template_data *name_data;
	bool has_providers;
};

#define sv_auto_pass sv_auto(sv_pass_clear) struct sv_pass

/* Its `desired` is freed with it, unless the caller takes that. */
struct sv_pass sv_pass_begin(struct sv_renderer *renderer, const struct sv_summary *summary);
void sv_pass_clear(struct sv_pass *pass);
bool sv_pass_check_limits(const struct sv_pass *pass, struct sv_error *err);

/* Their results last as long as the pass's `desired`. The keep functions own their argument. */
const void *sv_pass_once(struct sv_pass *pass, const char *const *inputs, sv_maker *make,
			 const void *input, struct sv_error *err);
json_t *sv_pass_keep_json(struct sv_pass *pass, json_t *value);
void *sv_pass_keep(struct sv_pass *pass, void *memory);

/* `secret` is NULL when it is optional and absent. */
void sv_pass_note_input(struct sv_pass *pass, const json_t *secret);
void sv_pass_warn(struct sv_pass *pass, const char *format, ...) SV_PRINTF(2);
/* Names the source, and any key in it, that the next problem is about. */
void sv_pass_blame(struct sv_pass *pass, struct sv_ref source, const char *key);
/* Takes that back, for a source that is not needed after all. */
void sv_pass_excuse(struct sv_pass *pass);
void sv_pass_problem(struct sv_pass *pass, const struct sv_wanted_release *release,
		     const struct sv_error *err);
/* The same, but with a `subject`, which names what failed, the text may quote a Secret. */
void sv_pass_suspect_problem(struct sv_pass *pass, const struct sv_wanted_release *release,
			     const char *subject, const struct sv_error *err);
void sv_pass_add(struct sv_pass *pass, struct sv_batch batch);

/* From an entry of policyRefs or kustomizationRefs, whose source resolved to `ref`. */
struct sv_origin *sv_origin_new(struct sv_pass *pass, const json_t *entry, struct sv_ref ref);

/* Makers yield these. Each takes over its value. */
bool sv_made_json(struct sv_made *made, json_t *value, size_t cost);
bool sv_made_text(struct sv_made *made, char *text);
/* Seals the tree. One that is `fetched` is kept for good. */
bool sv_made_tree(struct sv_made *made, struct sv_tree **tree, bool fetched);

/* Renders the feature for the pass's target, and hands over its `desired`. */
struct sv_desired *sv_pass_render(struct sv_pass *pass, enum sv_feature feature);

/* Each adds its batches and problems. */
void sv_render_policies(struct sv_pass *pass);
void sv_render_kustomizations(struct sv_pass *pass);
void sv_render_charts(struct sv_pass *pass);
