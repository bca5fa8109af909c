#include "desired/source/summary_secrets.h"

#include "desired/source/secret_values.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"
#include "doc/masking/embedded.h"
#include "doc/yaml.h"

struct decoded_source {
	const json_t *object;
	const struct sv_tree *data;
};

static void release_secrets(void *value)
{
	sv_secrets_free(value);
}

static bool make_source_secrets(const void *input, struct sv_made *made, struct sv_error *err)
{
	(void)err;
	const struct decoded_source *source = input;
	struct sv_secrets *secrets = sv_secrets_new();
	sv_embedded_register(secrets, source->object);
	if (sv_object_is_secret(source->object))
		sv_secrets_add_data(secrets, source->data);
	*made = (struct sv_made){secrets, release_secrets, sv_secrets_bytes(secrets)};
	return true;
}

static bool add_source(struct sv_pass *pass, struct sv_secrets *secrets, struct sv_ref ref)
{
	sv_auto_error ignored = {0};
	struct decoded_source source = {sv_source_get_peek(pass, ref, &ignored)};
	source.data = source.object ? sv_source_data_peek(pass, source.object, &ignored) : NULL;
	sv_auto_free char *address = sv_format("%p", (const void *)source.object);
	const struct sv_secrets *own =
		source.data ? sv_pass_once(pass, SV_INPUTS("secrets", address), make_source_secrets,
					   &source, &ignored)
			    : NULL;
	sv_secrets_merge(secrets, own);
	return own != NULL;
}

struct sv_secrets *sv_pass_source_secrets(struct sv_pass *pass, bool *complete)
{
	struct sv_secrets *secrets = sv_secrets_new();
	json_auto_t *sources = sv_summary_sources(pass->renderer, pass->summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources) {
		struct sv_ref ref = sv_ref_from_json(source);
		bool read = sv_one_of(ref.kind, "Secret", "ConfigMap") &&
			    add_source(pass, secrets, ref);
		if (complete && !read && sv_equal(ref.kind, "Secret"))
			*complete = false;
	}
	sv_json_each(chart, sv_spec_entries_peek(pass->spec, SV_FEATURE_HELM)) {
		const char *text = sv_text_at(chart, "values");
		sv_auto_error ignored = {0};
		json_auto_t *values = sv_yaml_parse(text, strlen(text), SV_YAML_INTEGERS, &ignored);
		sv_secrets_add_passwords(secrets, values);
	}
	return secrets;
}

struct sv_secrets *sv_summary_secrets(struct sv_renderer *renderer,
				      const struct sv_summary *summary, bool *complete)
{
	if (complete)
		*complete = true;
	if (!renderer->options.secrets)
		return NULL;
	sv_auto_pass pass = sv_pass_begin(renderer, summary);
	struct sv_secrets *secrets = sv_pass_source_secrets(&pass, complete);
	sv_secrets_merge(renderer->options.collected, secrets);
	return secrets;
}
