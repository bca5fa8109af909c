#include "controller/compat/stamps.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "fleet/identity.h"

bool sv_compat_is_local(const json_t *object)
{
	const char *type = sv_object_annotation(object, SV_KEY("deploymenttype"));
	return *type ? sv_equal(type, "Local")
		     : *sv_object_annotation(object, SV_KEY("clustersummary"));
}

const char *sv_compat_owner_name_peek(const char *stamped)
{
	const char *slash = strchr(stamped, '/');
	return slash ? slash + 1 : stamped;
}

const char *sv_compat_stamp_peek(const json_t *object, const char *key)
{
	return sv_or(sv_object_annotation(object, key), sv_object_label(object, key));
}

const json_t *sv_compat_owner_reference_peek(const json_t *object)
{
	sv_json_each(owner, sv_at(object, "metadata", "ownerReferences"))
		if (sv_owner_is_sveltos(owner) &&
		    sv_one_of(sv_text_at(owner, "kind"), "ClusterProfile", "Profile"))
			return owner;
	return NULL;
}

const json_t *sv_compat_reference_stamps_peek(const json_t *object)
{
	/* A remoteURL's reference has no kind. */
	bool labelled = !*sv_object_annotation(object, SV_KEY("reference-kind")) &&
			sv_at(object, "metadata", "labels", SV_KEY("reference-name"));
	return sv_at(object, "metadata", labelled ? "labels" : "annotations");
}

bool sv_compat_has_hash(const json_t *object, const char *stamp)
{
	sv_auto_buffer text = {0};
	sv_json_write(&text, object, SV_JSON_GO);
	sv_buffer_add_char(&text, '\n');
	sv_auto_free char *digest = sv_sha256_hex(text.data, text.length);
	return sv_starts(stamp, "sha256:") && sv_equal(stamp + strlen("sha256:"), digest);
}

void sv_compat_stamp_alike(json_t *metadata, const json_t *live)
{
	static const char *const later[] = {SV_KEY("clustersummary"), SV_KEY("deploymenttype"),
					    SV_KEY("reference-tier")};
	static const char *const moved[] = {SV_KEY("reference-kind"), SV_KEY("reference-namespace"),
					    SV_KEY("reference-name")};
	if (!sv_object_has_annotation(live, SV_KEY("hash")) ||
	    sv_object_has_annotation(live, SV_KEY("deploymenttype")))
		return;
	json_t *annotations = sv_at(metadata, "annotations");
	for (size_t i = 0; i < SV_COUNT(later); i++)
		if (!sv_object_has_annotation(live, later[i]))
			json_object_del(annotations, later[i]);
	for (size_t i = 0; i < SV_COUNT(moved); i++) {
		if (!sv_at(live, "metadata", "labels", moved[i]))
			continue;
		sv_json_copy_member(sv_at(metadata, "labels"), annotations, moved[i]);
		if (!sv_object_has_annotation(live, moved[i]))
			json_object_del(annotations, moved[i]);
	}
}

static const char *const stamps[] = {
	SV_KEY("hash"),           SV_KEY("reference-kind"), SV_KEY("reference-namespace"),
	SV_KEY("reference-name"), SV_KEY("reference-tier"), SV_KEY("owner-kind"),
	SV_KEY("owner-name"),     SV_KEY("owner-tier"),     SV_KEY("clustersummary"),
	SV_KEY("deploymenttype"),
};

void sv_compat_keep_stamps(json_t *body, const json_t *live)
{
	json_t *metadata = sv_at(body, "metadata");
	for (size_t i = 0; i < SV_COUNT(stamps); i++) {
		sv_json_mirror_member(sv_at(metadata, "annotations"),
				      sv_at(live, "metadata", "annotations"), stamps[i]);
		if (sv_at(live, "metadata", "labels", stamps[i]))
			sv_json_mirror_member(sv_at(metadata, "labels"),
					      sv_at(live, "metadata", "labels"), stamps[i]);
	}
	sv_json_each(owner, sv_at(live, "metadata", "ownerReferences"))
		if (sv_starts(sv_text_at(owner, "apiVersion"), SV_CONFIG_GROUP "/") &&
		    !sv_json_find_peek(sv_at(metadata, "ownerReferences"), "uid",
				       sv_text_at(owner, "uid")))
			json_array_append_new(
				sv_json_ensure_array_peek(metadata, "ownerReferences"),
				json_deep_copy(owner));
}
