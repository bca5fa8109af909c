#include "desired/desired.h"

#include "base/file.h"
#include "desired/decoy.h"
#include "desired/files/tools.h"
#include "desired/insights.h"
#include "desired/search.h"
#include "desired/source/flux.h"

#define CACHE_BUDGET ((size_t)48 << 20)

static bool add_checkout(json_t *checkouts, const char *text, struct sv_error *err)
{
	const char *equals = strchr(text, '=');
	sv_auto_free char *source = sv_copy_bytes(text, equals ? (size_t)(equals - text) : 0);
	json_auto_t *parts = sv_json_split(source, '/');
	struct sv_ref ref = {
		.kind = sv_flux_kind_peek(sv_json_text_peek(json_array_get(parts, 0))),
		.namespace = sv_json_text_peek(json_array_get(parts, 1)),
		.name = sv_json_text_peek(json_array_get(parts, 2)),
	};
	if (!equals || json_array_size(parts) != 3 || !ref.kind)
		return sv_fail(err, SV_INVALID,
			       "--source %s: expected KIND/NAMESPACE/NAME=DIRECTORY, where KIND is "
			       "GitRepository, OCIRepository or Bucket",
			       text);
	if (!sv_file_is_directory(equals + 1))
		return sv_fail(err, SV_INVALID, "--source %s: %s is not a directory", source,
			       equals + 1);
	sv_auto_free char *key = sv_flux_source_name(ref);
	json_object_set_new(checkouts, key, sv_json_string(equals + 1));
	return true;
}

json_t *sv_checkouts_read(const json_t *sources, struct sv_error *err)
{
	json_auto_t *checkouts = json_object();
	sv_json_each(source, sources)
		if (!add_checkout(checkouts, sv_json_text_peek(source), err))
			return NULL;
	return json_incref(checkouts);
}

struct sv_renderer *sv_renderer_new(const struct sv_renderer_options *options)
{
	struct sv_renderer *renderer = sv_alloc(1, sizeof(*renderer));
	*renderer = (struct sv_renderer){*options, sv_memo_new(CACHE_BUDGET),
					 sv_tools_new(options->cancelled)};
	return renderer;
}

void sv_renderer_free(struct sv_renderer *renderer)
{
	if (!renderer)
		return;
	sv_memo_free(renderer->memo);
	sv_tools_free(renderer->tools);
	free(renderer);
}

bool sv_renderer_has_checkout(const struct sv_renderer *renderer, struct sv_ref ref)
{
	return sv_flux_rests_on_checkout(renderer, ref);
}

struct sv_desired *sv_desired_new(struct sv_renderer *renderer, const struct sv_summary *summary,
				  enum sv_feature feature, const struct sv_target *target)
{
	sv_auto_pass pass = sv_pass_begin(renderer, summary);
	pass.target = target;
	struct sv_desired *desired = sv_pass_render(&pass, feature);
	if (renderer->options.secrets)
		sv_desired_mask_problems(desired);
	if (renderer->options.collected)
		sv_secrets_merge(renderer->options.collected, sv_desired_secrets_peek(desired));
	if (renderer->options.insights)
		sv_insights_gather(renderer->options.insights, renderer->options.collected,
				   desired);
	return desired;
}

void sv_renderer_expect(struct sv_renderer *renderer, const struct sv_summary *summary,
			enum sv_feature feature)
{
	sv_json_each(entry, sv_spec_entries_peek(summary->spec, feature)) {
		struct sv_ref ref = sv_source_ref(entry);
		if (sv_one_of(ref.kind, "ConfigMap", "Secret") && *ref.namespace &&
		    !sv_template_has_actions(ref.namespace) && !sv_template_has_actions(ref.name) &&
		    !sv_cache_overlays(renderer->options.cache, ref))
			sv_cache_expect(renderer->options.cache, ref);
	}
}
