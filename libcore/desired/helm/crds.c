/* A chart's crds/, which are no part of its release. Sveltos writes them by rules of their own. */
#include "base/encoding.h"
#include "controller/compat/repairs.h"
#include "desired/helm/preamble.h"
#include "desired/helm/template.h"
#include "desired/pass/objects.h"
#include "doc/json_text.h"
#include "doc/manifest.h"

static bool are_upgraded(const struct sv_wanted_release *release)
{
	return sv_true_at(release->entry, "options", "upgradeOptions", "upgradeCRDs");
}

static bool are_skipped(const struct sv_wanted_release *release)
{
	return sv_true_at(release->entry, "options", "skipCRDs");
}

enum sv_crd_rule sv_helm_next_crd_rule(const struct sv_pass *pass,
				       const struct sv_wanted_release *release)
{
	if (release->pulled)
		return SV_CRD_SHIPPED;
	if (sv_release_is_upgrade(release))
		return are_upgraded(release) ? SV_CRD_UPGRADED : SV_CRD_NONE;
	if (are_skipped(release))
		return SV_CRD_NONE;
	return sv_compat_uses_helm_3(pass->renderer->options.install, pass->cluster) >= SV_LIKELY
		       ? SV_CRD_CREATED
		       : SV_CRD_APPLIED;
}

enum sv_crd_rule sv_helm_past_crd_rule(const struct sv_wanted_release *release)
{
	if (are_upgraded(release) && (release->stored->revision > 1 || !are_skipped(release)))
		return SV_CRD_UPGRADED;
	return are_skipped(release) ? SV_CRD_NONE : SV_CRD_CREATED;
}

/* A subchart that is there under two aliases brings its files twice. */
static bool add_file(json_t *by_key, const json_t *encoded, struct sv_error *err)
{
	sv_auto_buffer text = {0};
	if (!sv_base64_decode(&text, sv_json_text_peek(encoded), json_string_length(encoded), err))
		return false;
	json_auto_t *objects =
		sv_manifest_objects("crds/", sv_buffer_peek(&text), text.length, err);
	sv_json_each(object, objects) {
		/* Generators leave these in, and the server ignores them. */
		json_object_del(object, "status");
		json_object_del(sv_at(object, "metadata"), "creationTimestamp");
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		json_object_set(by_key, key, object);
	}
	return objects != NULL;
}

static bool make_objects(const void *files, struct sv_made *made, struct sv_error *err)
{
	json_auto_t *by_key = json_object();
	size_t length = 0;
	sv_json_each(file, files) {
		if (!add_file(by_key, file, err))
			return false;
		length += json_string_length(file);
	}
	json_t *objects = json_array();
	sv_json_each_member(key, object, by_key)
		json_array_append(objects, object);
	return sv_made_objects(made, objects, (struct sv_intake){length, .helm = true}, err);
}

const struct sv_objects *sv_helm_parse_crds(struct sv_pass *pass, const json_t *files,
					    struct sv_error *err)
{
	sv_auto_free char *text = sv_json_join(files, " ");
	return sv_pass_once(pass, SV_INPUTS("crds", text), make_objects, files, err);
}

const struct sv_objects *sv_helm_list_crds(struct sv_pass *pass,
					   const struct sv_wanted_release *release, bool lax,
					   struct sv_error *err)
{
	const struct sv_template_outcome *outcome = sv_helm_template_peek(
		pass, (struct sv_template_order){release, sv_preamble_for_crds_peek(), .lax = lax},
		err);
	if (!outcome)
		return NULL;
	json_auto_t *files = sv_preamble_read_crds(sv_or(outcome->complaint, ""));
	if (files)
		return sv_helm_parse_crds(pass, files, err);
	sv_error_set(err, SV_RENDER_FAILED, "%s", sv_or(outcome->complaint, SV_PREAMBLE_IGNORED));
	return NULL;
}
