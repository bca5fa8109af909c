#include "desired/source/sources.h"

#include <strings.h>

#include "base/encoding.h"
#include "base/url.h"
#include "controller/compat/deploys.h"

const char *sv_flux_kind_peek(const char *kind)
{
	static const char *const kinds[] = {"GitRepository", "OCIRepository", "Bucket"};
	for (size_t i = 0; i < SV_COUNT(kinds); i++)
		if (strcasecmp(kind, kinds[i]) == 0)
			return kinds[i];
	return NULL;
}

struct sv_ref sv_source_ref(const json_t *entry)
{
	struct sv_ref ref = sv_ref_from_json(entry);
	ref.api_version = sv_flux_kind_peek(ref.kind) ? SV_FLUX_ANY_VERSION : "v1";
	return ref;
}

struct sv_ref sv_origin_ref(const struct sv_origin *origin)
{
	return (struct sv_ref){sv_flux_kind_peek(origin->kind) ? SV_FLUX_ANY_VERSION : "v1",
			       origin->kind, origin->namespace, origin->name};
}

void sv_source_excuse_optional(const json_t *entry, struct sv_error *err)
{
	if (sv_true_at(entry, "optional") &&
	    (sv_error_is_absence(err) || err->code == SV_SOURCE_MISSING))
		err->code = SV_UNAVAILABLE;
}

char *sv_origin_describe(const struct sv_origin *origin)
{
	if (!*origin->kind)
		return sv_url_describe(origin->name);
	return sv_ref_describe(sv_origin_ref(origin));
}

void sv_origin_problem(struct sv_pass *pass, const struct sv_origin *origin,
		       const struct sv_error *err)
{
	if (origin && *origin->kind && !pass->culprit.source)
		sv_pass_blame(pass, sv_origin_ref(origin), NULL);
	pass->culprit.origin = origin;
	if (origin && (origin->secret || pass->sees_secret)) {
		sv_auto_free char *subject = sv_origin_describe(origin);
		sv_pass_suspect_problem(pass, NULL, subject, err);
	} else {
		sv_pass_problem(pass, NULL, err);
	}
}

/* We read a Flux source in any version, but the controller knows only one. */
static void check_flux_version(struct sv_pass *pass, const json_t *source)
{
	const char *kind = sv_object_kind(source);
	const char *version = sv_compat_flux_version_peek(pass->cluster, kind);
	sv_auto_free char *api_version = sv_format(SV_FLUX_ANY_VERSION "%s", version);
	struct sv_installed release =
		sv_install_release(pass->cluster->install, pass->cluster->shard);
	bool served = true;
	sv_auto_error ignored = {0};
	if (release.evidence &&
	    sv_cache_serves(pass->renderer->options.cache, api_version, kind, &served, &ignored) &&
	    !served)
		sv_pass_warn(
			pass,
			"Sveltos %s reads %s as %s, which the management cluster does not serve, "
			"so it cannot deploy this; upgrade whichever of Sveltos and Flux is behind",
			release.name, kind, api_version);
}

const json_t *sv_source_get_peek(struct sv_pass *pass, struct sv_ref ref, struct sv_error *err)
{
	struct sv_management_cache *cache = pass->renderer->options.cache;
	const json_t *object = pass->unproposed ? sv_cache_get_live_peek(cache, ref, err)
						: sv_cache_get_peek(cache, ref, err);
	if (object && sv_equal(ref.api_version, SV_FLUX_ANY_VERSION))
		check_flux_version(pass, object);
	if (object)
		return object;
	sv_pass_blame(pass, ref, NULL);
	sv_auto_free char *what = sv_ref_describe(ref);
	if (sv_error_is_absence(err))
		sv_error_set(err, SV_NOT_FOUND, "%s does not exist", what);
	else
		sv_error_wrap(err, "cannot read %s", what);
	return NULL;
}

const json_t *sv_source_content_peek(struct sv_pass *pass, struct sv_ref ref, struct sv_error *err)
{
	if (!sv_one_of(ref.kind, "ConfigMap", "Secret")) {
		sv_error_set(err, SV_INVALID,
			     "the reference to %s has kind \"%s\", which is no source", ref.name,
			     ref.kind);
		return NULL;
	}
	const json_t *object = sv_source_get_peek(pass, ref, err);
	const char *type = sv_text_at(object, "type");
	if (!object || !sv_equal(ref.kind, "Secret") || sv_equal(type, SV_SOURCE_SECRET_TYPE))
		return object;
	sv_pass_blame(pass, ref, NULL);
	sv_error_set(err, SV_SOURCE_MISSING,
		     "Secret %s/%s has type %s, so Sveltos does not see it; "
		     "create it with type " SV_SOURCE_SECRET_TYPE,
		     ref.namespace, ref.name, sv_or(type, "Opaque"));
	return NULL;
}

static bool make_data(const void *input, struct sv_made *made, struct sv_error *err)
{
	const json_t *object = input;
	bool encoded = sv_equal(sv_object_kind(object), "Secret");
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	sv_json_each_member(key, value, sv_at(object, "data")) {
		const char *bytes = sv_json_text_peek(value);
		size_t length = json_string_length(value);
		sv_auto_buffer decoded = {0};
		if (encoded && !sv_base64_decode(&decoded, bytes, length, err))
			return sv_fail_within(err, "Secret %s/%s: key %s",
					      sv_object_namespace(object), sv_object_name(object),
					      key);
		if (!sv_tree_add(tree, key, encoded ? sv_buffer_peek(&decoded) : bytes,
				 encoded ? decoded.length : length, err))
			return false;
	}
	return sv_made_tree(made, &tree, false);
}

const struct sv_tree *sv_source_data_peek(struct sv_pass *pass, const json_t *object,
					  struct sv_error *err)
{
	/* The management cache keeps what it has read, so the address identifies the content. */
	sv_auto_free char *address = sv_format("%p", (const void *)object);
	return sv_pass_once(pass, SV_INPUTS("data", address), make_data, object, err);
}

const char *sv_source_value_peek(const struct sv_tree *data, const char *key)
{
	const struct sv_file *file = sv_tree_file_peek(data, key);
	return file ? file->bytes : "";
}
