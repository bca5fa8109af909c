#include "desired/pass/pass.h"

#include "base/clock.h"
#include "doc/managed_fields.h"

struct sv_pass sv_pass_begin(struct sv_renderer *renderer, const struct sv_summary *summary)
{
	struct sv_desired *desired = sv_alloc(1, sizeof(*desired));
	desired->summary = summary;
	desired->warnings = json_array();
	desired->holdings = sv_alloc(1, sizeof(*desired->holdings));
	desired->holdings->renderer = renderer;
	desired->holdings->values = json_array();
	return (struct sv_pass){
		.renderer = renderer,
		.summary = summary,
		.cluster = summary->cluster,
		.spec = summary->spec,
		.desired = desired,
		.started = sv_cpu_microseconds(),
		.held = json_object(),
	};
}

void sv_pass_clear(struct sv_pass *pass)
{
	sv_template_data_free(pass->content_data);
	sv_template_data_free(pass->name_data);
	sv_error_clear(&pass->resources_error);
	free(pass->batches);
	json_decref(pass->held);
	sv_desired_free(pass->desired);
}

static void holdings_free(struct sv_holdings *holdings)
{
	sv_secrets_free(holdings->secrets);
	json_decref(holdings->vocabularies);
	free(holdings->input_text);
	free(holdings->inputs);
	sv_map_clear(&holdings->counterparts, NULL);
	sv_desired_free(holdings->decoy);
	for (size_t i = 0; i < holdings->entry_count; i++)
		sv_memo_drop(holdings->renderer->memo, holdings->entries[i]);
	for (size_t i = 0; i < holdings->block_count; i++)
		free(holdings->blocks[i]);
	free(holdings->entries);
	free(holdings->blocks);
	json_decref(holdings->values);
	free(holdings);
}

void sv_desired_free(struct sv_desired *desired)
{
	if (!desired)
		return;
	for (size_t i = 0; i < desired->release_count; i++) {
		free(desired->releases[i]->stored_objects.all);
		free(desired->releases[i]->rendered_objects.all);
		free(desired->releases[i]->hooks.all);
		free(desired->releases[i]->crds.all);
	}
	for (size_t i = 0; i < desired->problem_count; i++)
		sv_error_clear(&desired->problems[i].error);
	free(desired->releases);
	free(desired->problems);
	free(desired->objects.all);
	json_decref(desired->warnings);
	holdings_free(desired->holdings);
	free(desired);
}

bool sv_pass_check_limits(const struct sv_pass *pass, struct sv_error *err)
{
	if (pass->held_bytes > SV_PASS_MAX_BYTES || pass->batch_weight > SV_PASS_MAX_BYTES)
		return sv_fail(err, SV_LIMIT,
			       "rendering needs more than %zu MiB; split the profile",
			       SV_PASS_MAX_BYTES >> 20);
	return sv_cpu_microseconds() - pass->started <=
		       SV_PASS_MAX_CPU_SECONDS * INT64_C(1000000) ||
	       sv_fail(err, SV_LIMIT,
		       "rendering takes more than %d s of CPU time; split the profile",
		       SV_PASS_MAX_CPU_SECONDS);
}

static void count_held(struct sv_pass *pass, const struct sv_memo_entry *entry)
{
	uintptr_t address = (uintptr_t)entry;
	size_t before = json_object_size(pass->held);
	json_object_setn_new_nocheck(pass->held, (const char *)&address, sizeof(address),
				     json_true());
	if (json_object_size(pass->held) > before)
		pass->held_bytes += sv_memo_cost(entry);
}

const void *sv_pass_once(struct sv_pass *pass, const char *const *inputs, sv_maker *make,
			 const void *input, struct sv_error *err)
{
	if (!sv_pass_check_limits(pass, err))
		return NULL;
	struct sv_holdings *holdings = pass->desired->holdings;
	struct sv_memo_entry *entry =
		sv_memo_hold(holdings->renderer->memo, inputs, make, input, err);
	if (!entry)
		return NULL;
	*SV_APPEND(holdings->entries, holdings->entry_count) = entry;
	count_held(pass, entry);
	return sv_memo_value_peek(entry);
}

json_t *sv_pass_keep_json(struct sv_pass *pass, json_t *value)
{
	json_array_append_new(pass->desired->holdings->values, value);
	return value;
}

void *sv_pass_keep(struct sv_pass *pass, void *memory)
{
	struct sv_holdings *holdings = pass->desired->holdings;
	*SV_APPEND(holdings->blocks, holdings->block_count) = memory;
	return memory;
}

void sv_pass_note_input(struct sv_pass *pass, const json_t *secret)
{
	struct sv_holdings *holdings = pass->desired->holdings;
	*SV_APPEND(holdings->inputs, holdings->input_count) = secret;
}

void sv_pass_warn(struct sv_pass *pass, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	json_array_append_new(pass->desired->warnings, sv_json_string(text));
}

void sv_pass_blame(struct sv_pass *pass, struct sv_ref source, const char *key)
{
	if (sv_ends(source.api_version, "/"))
		source.api_version = "";
	pass->culprit = (struct sv_culprit){sv_pass_keep_json(pass, sv_ref_to_json(source)), key};
}

void sv_pass_excuse(struct sv_pass *pass)
{
	pass->culprit = (struct sv_culprit){0};
}

/* A failed read names what it looked for, and a template may have made that name or path. */
static bool may_quote_secrets(const struct sv_pass *pass, enum sv_code code)
{
	enum sv_code reason = sv_code_as_reason(code);
	if (reason == SV_SOURCE_MISSING || reason == SV_FORBIDDEN || reason == SV_NOT_IN_SNAPSHOT)
		return pass->sees_secret;
	return reason == SV_RENDER_FAILED || reason == SV_UNSUPPORTED;
}

void sv_pass_suspect_problem(struct sv_pass *pass, const struct sv_wanted_release *release,
			     const char *subject, const struct sv_error *err)
{
	struct sv_desired *desired = pass->desired;
	struct sv_culprit culprit = pass->culprit;
	sv_pass_excuse(pass);
	if (release)
		culprit.origin = release->origin;
	/* A failed templateResourceRef is reported once, not for each template that needs it. */
	if (desired->problem_count && !release && pass->resources_error.text &&
	    sv_ends(err->text, pass->resources_error.text))
		return;
	struct sv_problem *problem = SV_APPEND(desired->problems, desired->problem_count);
	problem->release = release;
	problem->culprit = culprit;
	sv_error_copy(&problem->error, err);
	if (sv_error_is_absence(err))
		problem->error.code = SV_SOURCE_MISSING;
	else if (err->code == SV_INVALID || err->code == SV_REJECTED)
		problem->error.code = SV_RENDER_FAILED;
	if (subject && may_quote_secrets(pass, problem->error.code))
		problem->subject = sv_pass_keep(pass, sv_copy(subject));
}

void sv_pass_problem(struct sv_pass *pass, const struct sv_wanted_release *release,
		     const struct sv_error *err)
{
	sv_pass_suspect_problem(pass, release, NULL, err);
}

void sv_pass_add(struct sv_pass *pass, struct sv_batch batch)
{
	*SV_APPEND(pass->batches, pass->batch_count) = batch;
	pass->batch_weight += batch.objects->weight;
}

static int64_t last_write(struct sv_pass *pass, struct sv_ref ref)
{
	if (!sv_one_of(ref.kind, "ConfigMap", "Secret"))
		return 0;
	ref.api_version = "v1";
	sv_auto_error ignored = {0}; /* whoever reads its content meets the same failure */
	return sv_object_written_at(
		sv_cache_get_peek(pass->renderer->options.cache, ref, &ignored));
}

struct sv_origin *sv_origin_new(struct sv_pass *pass, const json_t *entry, struct sv_ref ref)
{
	struct sv_origin *origin = sv_pass_keep(pass, sv_alloc(1, sizeof(*origin)));
	*origin = (struct sv_origin){
		.kind = ref.kind,
		.namespace = ref.namespace,
		.name = ref.name,
		.stamp = ref,
		.position = pass->position,
		.tier = sv_spec_tier(entry),
		.local = sv_equal(sv_text_at(entry, "deploymentType"), "Local"),
		.force = sv_true_at(entry, "force"),
		.skip_namespace_creation = sv_true_at(entry, "skipNamespaceCreation"),
		.secret = sv_equal(ref.kind, "Secret"),
		.written_at = last_write(pass, ref),
	};
	return origin;
}

static void release_json(void *value)
{
	json_decref(value);
}

bool sv_made_json(struct sv_made *made, json_t *value, size_t cost)
{
	*made = (struct sv_made){value, release_json, cost};
	return value != NULL;
}

bool sv_made_text(struct sv_made *made, char *text)
{
	*made = (struct sv_made){text, free, text ? strlen(text) + 1 : 0};
	return text != NULL;
}

static void release_tree(void *value)
{
	sv_tree_free(value);
}

bool sv_made_tree(struct sv_made *made, struct sv_tree **tree, bool fetched)
{
	sv_tree_seal(*tree);
	*made = (struct sv_made){*tree, release_tree, fetched ? 0 : (*tree)->bytes + 1};
	*tree = NULL;
	return true;
}
