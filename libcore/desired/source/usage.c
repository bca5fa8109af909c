#include "desired/source/usage.h"

#include "desired/source/context.h"
#include "desired/source/flux.h"
#include "desired/source/sources.h"

static void add_ref(struct sv_pass *pass, json_t *sources, struct sv_ref ref)
{
	sv_auto_error ignored = {0};
	if (sv_equal(ref.api_version, SV_FLUX_ANY_VERSION))
		ref.api_version = SV_FLUX_ANY_VERSION "v1";
	if (*ref.kind && *ref.name && sv_context_resolve(pass, &ref, &ignored))
		json_array_append_new(sources, sv_ref_to_json(ref));
}

static void add_entries(struct sv_pass *pass, json_t *sources, const json_t *entries)
{
	sv_json_each(entry, entries)
		add_ref(pass, sources, sv_source_ref(entry));
}

static void add_secret(struct sv_pass *pass, json_t *sources, const json_t *reference)
{
	add_ref(pass, sources,
		(struct sv_ref){"v1", "Secret", sv_text_at(reference, "namespace"),
				sv_text_at(reference, "name")});
}

static void add_feature(struct sv_pass *pass, json_t *sources, enum sv_feature feature)
{
	const json_t *entries = sv_spec_entries_peek(pass->spec, feature);
	if (!entries)
		return;
	add_entries(pass, sources, entries);
	sv_json_each(entry, entries) {
		struct sv_ref ref;
		const char *path;
		if (sv_flux_chart_url(pass, sv_text_at(entry, "repositoryURL"), &ref, &path))
			add_ref(pass, sources, ref);
		add_entries(pass, sources, sv_at(entry, "valuesFrom"));
		add_secret(pass, sources, sv_at(entry, "remoteURL", "secretRef"));
		add_secret(pass, sources, sv_at(entry, "registryCredentialsConfig", "credentials"));
		add_secret(pass, sources, sv_at(entry, "registryCredentialsConfig", "ca"));
	}
	if (feature != SV_FEATURE_KUSTOMIZE)
		add_entries(pass, sources, sv_at(pass->spec, "patchesFrom"));
	sv_json_each(reference, sv_at(pass->spec, "templateResourceRefs"))
		add_ref(pass, sources, sv_ref_from_json(sv_at(reference, "resource")));
}

json_t *sv_summary_sources(struct sv_renderer *renderer, const struct sv_summary *summary,
			   enum sv_feature feature)
{
	sv_auto_pass pass = sv_pass_begin(renderer, summary);
	json_t *sources = json_array();
	for (enum sv_feature each = 0; each < SV_FEATURE_COUNT; each++)
		if (feature == each || feature == SV_FEATURE_COUNT)
			add_feature(&pass, sources, each);
	return sources;
}

struct sv_ref sv_lua_methods_ref(const struct sv_renderer *renderer,
				 const struct sv_cluster *cluster)
{
	const struct sv_install *install = renderer->options.install;
	return (struct sv_ref){"v1", "ConfigMap", install->namespace,
			       sv_install_flag_peek(install, cluster->shard, "lua-methods")};
}

bool sv_summary_has_scripts(struct sv_renderer *renderer, const struct sv_summary *summary)
{
	sv_auto_pass pass = sv_pass_begin(renderer, summary);
	sv_json_each(entry, sv_spec_entries_peek(summary->spec, SV_FEATURE_RESOURCES)) {
		struct sv_ref ref = sv_source_ref(entry);
		sv_auto_error err = {0};
		if (!*ref.kind || !sv_context_resolve(&pass, &ref, &err))
			continue;
		const json_t *source = sv_cache_get_peek(renderer->options.cache, ref, &err);
		/* One that cannot be read may be. */
		if (source ? sv_object_has_annotation(source, SV_KEY("lua"))
			   : !sv_error_is_absence(&err))
			return true;
	}
	return false;
}
