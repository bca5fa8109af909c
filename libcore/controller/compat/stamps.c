#include "controller/compat/stamps.h"

#include <ctype.h>

#include "base/encoding.h"
#include "base/text.h"
#include "controller/compat/running.h"
#include "doc/json_text.h"
#include "fleet/identity.h"

#define LONGEST_LABEL_VALUE 63

static const char *const references[] = {SV_KEY("reference-kind"), SV_KEY("reference-namespace"),
					 SV_KEY("reference-name")};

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

static char *hash_with_newline(const json_t *object)
{
	sv_auto_buffer text = {0};
	sv_json_write(&text, object, SV_JSON_GO);
	sv_buffer_add_char(&text, '\n');
	sv_auto_free char *digest = sv_sha256_hex(text.data, text.length);
	return sv_format("sha256:%s", digest);
}

bool sv_compat_has_hash(const json_t *object, const char *stamp)
{
	sv_auto_free char *hash = hash_with_newline(object);
	return sv_equal(stamp, hash);
}

void sv_compat_stamp_alike(json_t *metadata, const json_t *live)
{
	static const char *const later[] = {SV_KEY("clustersummary"), SV_KEY("deploymenttype"),
					    SV_KEY("reference-tier")};
	if (!sv_object_has_annotation(live, SV_KEY("hash")))
		return;
	json_t *annotations = sv_at(metadata, "annotations");
	bool older = !sv_object_has_annotation(live, SV_KEY("deploymenttype"));
	for (size_t i = 0; older && i < SV_COUNT(later); i++)
		if (!sv_object_has_annotation(live, later[i]))
			json_object_del(annotations, later[i]);
	for (size_t i = 0; i < SV_COUNT(references); i++) {
		if (!sv_at(live, "metadata", "labels", references[i]))
			continue;
		if (sv_at(annotations, references[i]))
			sv_json_copy_member(sv_at(metadata, "labels"), annotations, references[i]);
		if (!sv_object_has_annotation(live, references[i]))
			json_object_del(annotations, references[i]);
	}
}

static bool is_label_value(const char *text)
{
	size_t length = strlen(text);
	for (size_t i = 0; i < length; i++)
		if (!isalnum((unsigned char)text[i]) &&
		    (i == 0 || i + 1 == length || !strchr("-_.", text[i])))
			return false;
	return length <= LONGEST_LABEL_VALUE;
}

/* Does nothing for a reference that no label can hold, which only v1.2 and later can deploy. */
static void label_reference(json_t *metadata, bool labels_only)
{
	json_t *annotations = sv_at(metadata, "annotations");
	for (size_t i = 0; i < SV_COUNT(references); i++)
		if (!is_label_value(sv_text_at(annotations, references[i])))
			return;
	for (size_t i = 0; i < SV_COUNT(references); i++) {
		sv_json_copy_member(sv_at(metadata, "labels"), annotations, references[i]);
		if (labels_only)
			json_object_del(annotations, references[i]);
	}
	if (labels_only)
		json_object_del(annotations, SV_KEY("reference-tier"));
}

void sv_compat_stamp_as_running(json_t *metadata, const struct sv_stamping *stamping)
{
	const struct sv_install *install = stamping->install;
	const struct sv_cluster *cluster = stamping->cluster;
	json_t *annotations = sv_at(metadata, "annotations");
	if (sv_compat_runs_before(install, cluster, SV_SVELTOS(1, 14, 0))) {
		json_object_del(annotations, SV_KEY("deploymenttype"));
		if (!stamping->local)
			json_object_del(annotations, SV_KEY("clustersummary"));
	} else if (stamping->sibling &&
		   sv_compat_may_run(install, cluster, SV_SVELTOS(0, 0, 0), SV_SVELTOS(1, 14, 0))) {
		sv_compat_stamp_alike(metadata, stamping->sibling);
		return;
	}
	if (sv_compat_may_run(install, cluster, SV_SVELTOS(0, 0, 0), SV_SVELTOS(1, 2, 0)))
		label_reference(metadata,
				sv_compat_runs_before(install, cluster, SV_SVELTOS(1, 2, 0)));
	if (sv_compat_runs_before(install, cluster, SV_SVELTOS(1, 1, 0))) {
		sv_auto_free char *hash = hash_with_newline(stamping->hashed);
		sv_json_set_text(annotations, SV_KEY("hash"), hash);
	}
}

static const char *const stamps[] = {SV_STAMP_ANNOTATIONS};

void sv_compat_keep_stamps(json_t *body, const json_t *live)
{
	json_t *metadata = sv_at(body, "metadata");
	for (size_t i = 0; i < SV_COUNT(stamps); i++) {
		sv_json_mirror_member(sv_at(metadata, "annotations"),
				      sv_at(live, "metadata", "annotations"), stamps[i]);
		/* A stamp that is in neither place was a label, and someone has removed it. */
		if (sv_at(live, "metadata", "labels", stamps[i]) ||
		    sv_object_has_annotation(live, stamps[i]))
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

bool sv_compat_prunes_for_any_cluster(const struct sv_cluster *cluster)
{
	return SV_RUNS_BEFORE(cluster, 1, 14, 0);
}
