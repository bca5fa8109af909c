#include "karmada/evidence/revision.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/managed_fields.h"
#include "karmada/binding.h"
#include "karmada/member/stamps.h"

static void set_known(json_t *digest, const char *key, int64_t number)
{
	if (number > 0)
		json_object_set_new(digest, key, json_integer(number));
}

/* The last write that was not a status, nor the claim of Karmada's own controller. */
static int64_t last_edit(const json_t *template)
{
	int64_t latest = 0;
	sv_json_each(entry, sv_at(template, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		bool claim = sv_manager_is_karmada(writer.manager) &&
			     json_object_size(writer.fields) == 1 &&
			     sv_at(writer.fields, "f:metadata");
		if (!claim && !sv_equal(writer.subresource, "status"))
			latest = sv_later(latest, sv_time_of(writer.time));
	}
	return latest;
}

/* NULL unless that condition is False. */
static const json_t *denial_peek(const json_t *work, const char *type)
{
	const json_t *condition = sv_object_condition_peek(work, type);
	return sv_equal(sv_text_at(condition, "status"), "False") ? condition : NULL;
}

static int64_t false_since(const json_t *work, const char *type)
{
	return sv_time_of(sv_text_at(denial_peek(work, type), "lastTransitionTime"));
}

json_t *sv_digest_pack(const json_t *tree)
{
	sv_auto_free char *text = sv_json_dump(tree, SV_JSON_PLAIN);
	return json_string_nocheck(text);
}

json_t *sv_digest_unpack(const json_t *text)
{
	sv_auto_error ignored = {0}; /* it was written here */
	return json_is_string(text)
		       ? sv_json_parse(json_string_value(text), json_string_length(text), &ignored)
		       : NULL;
}

json_t *sv_template_revision(const json_t *template)
{
	json_t *digest = json_object();
	set_known(digest, "generation", sv_integer_at(template, "metadata", "generation"));
	sv_json_set_text(digest, "uid", sv_text_at(template, "metadata", "uid"));
	json_auto_t *outline =
		json_pack("{sO* so}", "labels", sv_at(template, "metadata", "labels"),
			  "annotations", sv_claim_stamps(template));
	json_object_set_new(digest, "outline", sv_digest_pack(outline));
	set_known(digest, "editedAt", last_edit(template));
	set_known(digest, "writtenAt", sv_object_writes(template).edit);
	set_known(digest, "deletedAt",
		  sv_time_of(sv_text_at(template, "metadata", "deletionTimestamp")));
	if (sv_object_is_deleting(template))
		json_object_set_new(digest, "deleting", json_true());
	return digest;
}

json_t *sv_template_outline(struct sv_ref template, const json_t *digest)
{
	json_t *metadata = sv_digest_unpack(sv_at(digest, "outline"));
	if (!metadata)
		return NULL;
	sv_json_set_text(metadata, "namespace", template.namespace);
	sv_json_set_text(metadata, "name", template.name);
	return json_pack("{ss ss so}", "apiVersion", template.api_version, "kind", template.kind,
			 "metadata", metadata);
}

bool sv_kind_is_custom(struct sv_ref template)
{
	sv_auto_free char *group = sv_group_of(template.api_version);
	return strchr(group, '.') && !sv_one_of(group, "networking.k8s.io", "apiextensions.k8s.io");
}

bool sv_kind_has_pods(struct sv_ref template)
{
	return sv_starts(template.api_version, "apps/") ||
	       (sv_one_of(template.api_version, "v1", "batch/v1") &&
		sv_one_of(template.kind, "Job", "Pod"));
}

json_int_t sv_status_generation(const json_t *status)
{
	return sv_later(sv_integer_at(status, "generation"),
			sv_integer_at(status, "observedGeneration"));
}

json_t *sv_work_revision(const json_t *work)
{
	const json_t *manifest = sv_work_manifest_peek(work);
	const char *generation = sv_object_annotation(manifest, SV_TEMPLATE_GENERATION_STAMP);
	json_t *digest = json_object();
	set_known(digest, "generation", strtoll(generation, NULL, 10));
	const json_t *status =
		sv_at(json_array_get(sv_at(work, "status", "manifestStatuses"), 0), "status");
	struct sv_writes writes = sv_object_writes(work);
	sv_json_set_text(digest, "name", sv_object_name(work));
	set_known(digest, "editedAt", writes.spec);
	set_known(digest, "reportedAt", writes.status);
	set_known(digest, "refusedAt", false_since(work, "Applied"));
	set_known(digest, "suspendedAt", false_since(work, "Dispatching"));
	if (sv_true_at(work, "spec", "suspendDispatching") || denial_peek(work, "Dispatching"))
		json_object_set_new(digest, "suspended", json_true());
	set_known(digest, "reported", sv_status_generation(status));
	if (sv_kind_is_custom(sv_ref_of(manifest)) && sv_at(manifest, "spec"))
		json_object_set_new(digest, "spec", sv_digest_pack(sv_at(manifest, "spec")));
	return digest;
}

json_t *sv_member_digest(const json_t *cluster)
{
	int64_t edited = 0;
	sv_json_each(entry, sv_at(cluster, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (!*writer.subresource && !sv_manager_is_karmada(writer.manager))
			edited = sv_later(edited, sv_time_of(writer.time));
	}
	return json_pack(
		"{s{ss sO*} sO* sO* sI}", "metadata", "name", sv_object_name(cluster), "labels",
		sv_at(cluster, "metadata", "labels"), "spec", sv_at(cluster, "spec"), "ready",
		sv_object_condition_peek(cluster, "Ready"), "editedAt", (json_int_t)edited);
}
