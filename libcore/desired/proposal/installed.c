#include "desired/proposal/installed.h"

#include "base/text.h"
#include "desired/proposal/fault.h"
#include "desired/proposal/known_schemas.h"
#include "desired/proposal/validation.h"
#include "doc/pointer.h"
#include "fleet/names.h"
#include "fleet/schema.h"

void sv_installation_clear(struct sv_installation *installation)
{
	sv_install_clear(&installation->install);
	json_decref(installation->schema);
}

static void learn(struct sv_installation *installation)
{
	if (installation->known)
		return;
	installation->known = true;
	sv_install_detect(&installation->install, installation->cache);
	installation->schema = sv_schema_read(installation->cache);
}

bool sv_installation_is_newer(struct sv_installation *installation)
{
	learn(installation);
	return sv_install_release(&installation->install, NULL).number >= SV_FIRST_UNKNOWN;
}

/* As in a profile that was read back from a server whose CRDs are ahead of the controller. */
static bool holds_only_defaults(const json_t *profile, const char *field)
{
	json_auto_t *defaulted = json_deep_copy(profile);
	json_auto_t *schema = sv_known_schema(sv_ref_of(profile));
	sv_spec_drop_field(sv_at(defaulted, "spec"), field);
	sv_validation_default(defaulted, schema);
	return sv_json_equal(profile, defaulted);
}

static bool check_field(struct sv_installation *installation, const json_t *profile,
			const char *field, int64_t since, struct sv_error *err)
{
	learn(installation);
	sv_auto_free char *first = sv_version_minor_text(since);
	if (installation->schema && !sv_schema_has(installation->schema, field))
		return sv_fail(err, SV_INVALID,
			       "the server would refuse spec.%s, which came with Sveltos %s and is "
			       "not in the installed CRDs; remove it, or upgrade Sveltos first",
			       field, first);
	struct sv_installed release = sv_install_release(&installation->install, NULL);
	if (!release.evidence || release.number >= since || holds_only_defaults(profile, field))
		return true;
	return sv_fail(err, SV_INVALID,
		       "spec.%s came with Sveltos %s, and %s is installed, so %s; remove it, or "
		       "upgrade Sveltos first",
		       field, first, release.name,
		       installation->schema ? "the controller would ignore it"
					    : "it would be refused or ignored");
}

/* Adds the way to the first value at `path`, through whichever items of lists have one. */
static bool point_to(struct sv_buffer *pointer, const json_t *value, const char *path)
{
	size_t start = pointer->length;
	for (size_t i = 0; *path && i < json_array_size(value); i++) {
		sv_pointer_add_index(pointer, i);
		if (point_to(pointer, json_array_get(value, i), path))
			return true;
		sv_buffer_set_length(pointer, start);
	}
	if (!*path || !json_is_object(value))
		return value && !*path;
	size_t length = strcspn(path, ".");
	sv_buffer_format(pointer, "/%.*s", (int)length, path);
	return point_to(pointer, json_object_getn(value, path, length),
			path + length + (path[length] == '.'));
}

static void check_capi_version(struct sv_installation *installation, struct sv_proposal *proposal,
			       const json_t *cluster, const char *key)
{
	learn(installation);
	const char *read_as = installation->install.capi_api;
	sv_auto_free char *what = sv_ref_describe(sv_ref_of(cluster));
	if (!sv_equal(sv_text_at(cluster, "apiVersion"), read_as))
		json_array_append_new(
			proposal->warnings,
			sv_json_format("%s: %s: Sveltos shows templates this cluster as "
				       "%s, where some fields of spec differ",
				       sv_text_at(proposal->entries, key, "place"), what, read_as));
}

json_t *sv_installation_faults(struct sv_installation *installation, struct sv_proposal *proposal,
			       const json_t *object)
{
	json_t *faults = json_array();
	sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
	if (sv_object_is(object, SV_CAPI_GROUP, "Cluster"))
		check_capi_version(installation, proposal, object, key);
	sv_json_each_member(field, since, sv_at(proposal->entries, key, "later")) {
		sv_auto_error err = {0};
		if (check_field(installation, object, field, json_integer_value(since), &err))
			continue;
		sv_auto_free char *path = sv_format("spec.%s", field);
		sv_auto_buffer pointer = {0};
		point_to(&pointer, sv_at(proposal->entries, key, "written"), path);
		sv_json_set_text(sv_fault_add_peek(faults, SV_FAULT_STOPS, sv_buffer_peek(&pointer),
						   "%s", err.text),
				 "field", path);
	}
	return faults;
}

bool sv_proposal_check_installed(struct sv_proposal *proposal, struct sv_management_cache *cache,
				 struct sv_error *err)
{
	sv_auto(sv_installation_clear) struct sv_installation installation = {cache};
	sv_json_each(object, proposal->objects) {
		json_auto_t *faults = sv_installation_faults(&installation, proposal, object);
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		sv_auto_free char *what = sv_ref_describe(sv_ref_of(object));
		if (json_array_size(faults))
			return sv_fail(err, SV_INVALID, "%s: %s: %s",
				       sv_text_at(proposal->entries, key, "place"), what,
				       sv_text_at(json_array_get(faults, 0), "message"));
	}
	return true;
}
