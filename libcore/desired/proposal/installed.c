#include "desired/proposal/installed.h"

#include "base/text.h"
#include "desired/proposal/profile_schema.h"
#include "fleet/install.h"
#include "fleet/names.h"
#include "fleet/schema.h"

/* Most files use nothing that depends on the release, so it is read when first needed. */
struct installation {
	struct sv_management_cache *cache;
	bool known;
	struct sv_install install;
	json_t *schema; /* NULL when it cannot be read */
};

static void installation_clear(struct installation *installation)
{
	sv_install_clear(&installation->install);
	json_decref(installation->schema);
}

static void learn(struct installation *installation)
{
	if (installation->known)
		return;
	installation->known = true;
	sv_install_detect(&installation->install, installation->cache);
	installation->schema = sv_schema_read(installation->cache);
}

/* As in a profile that was read back from a server whose CRDs are ahead of the controller. */
static bool holds_only_defaults(const json_t *spec, const char *field)
{
	json_auto_t *defaulted = json_deep_copy(spec);
	json_auto_t *warnings = json_array();
	sv_auto_error ignored = {0};
	sv_spec_drop_field(defaulted, field);
	return sv_admit_profile_spec(defaulted, warnings, &ignored) &&
	       sv_json_equal(spec, defaulted);
}

static bool check_field(struct installation *installation, const json_t *profile, const char *field,
			int64_t since, struct sv_error *err)
{
	learn(installation);
	sv_auto_free char *first = sv_version_minor_text(since);
	if (installation->schema && !sv_schema_has(installation->schema, field))
		return sv_fail(err, SV_INVALID,
			       "the server would refuse spec.%s, which came with Sveltos %s and is "
			       "not in the installed CRDs; remove it, or upgrade Sveltos first",
			       field, first);
	struct sv_installed release = sv_install_release(&installation->install, NULL);
	if (!release.evidence || release.number >= since ||
	    holds_only_defaults(sv_at(profile, "spec"), field))
		return true;
	return sv_fail(err, SV_INVALID,
		       "spec.%s came with Sveltos %s, and %s is installed, so %s; remove it, or "
		       "upgrade Sveltos first",
		       field, first, release.name,
		       installation->schema ? "the controller would ignore it"
					    : "it would be refused or ignored");
}

static void check_capi_version(struct installation *installation, const json_t *cluster,
			       const char *place, json_t *warnings)
{
	learn(installation);
	const char *read_as = installation->install.capi_api;
	if (!sv_equal(sv_text_at(cluster, "apiVersion"), read_as))
		json_array_append_new(
			warnings, sv_json_format("%s: Sveltos shows templates this cluster as %s, "
						 "where some fields of spec differ",
						 place, read_as));
}

bool sv_proposal_check_installed(struct sv_proposal *proposal, struct sv_management_cache *cache,
				 struct sv_error *err)
{
	sv_auto(installation_clear) struct installation installation = {cache};
	sv_json_each(object, proposal->objects) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		sv_auto_free char *what = sv_ref_describe(sv_ref_of(object));
		sv_auto_free char *place =
			sv_format("%s: %s", sv_text_at(proposal->places, key), what);
		if (sv_object_is(object, SV_CAPI_GROUP, "Cluster"))
			check_capi_version(&installation, object, place, proposal->warnings);
		sv_json_each_member(field, since, sv_at(proposal->later_fields, key))
			if (!check_field(&installation, object, field, json_integer_value(since),
					 err))
				return sv_fail_within(err, "%s", place);
	}
	return true;
}
