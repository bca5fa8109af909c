#include "karmada/revision.h"

#include "base/clock.h"
#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/managed_fields.h"
#include "karmada/binding.h"

static void strip_service(json_t *content)
{
	json_t *spec = json_deep_copy(sv_at(content, "spec"));
	json_object_del(spec, "clusterIP");
	json_object_del(spec, "clusterIPs");
	sv_json_each(port, sv_at(spec, "ports"))
		json_object_del(port, "nodePort");
	json_object_set_new(content, "spec", spec);
}

static void strip_generated_tokens(json_t *content, const char *account)
{
	sv_auto_free char *prefix = sv_format("%s-token-", account);
	json_t *kept = json_array();
	sv_json_each(secret, sv_at(content, "secrets"))
		if (!sv_starts(sv_text_at(secret, "name"), prefix))
			json_array_append(kept, secret);
	json_object_set_new(content, "secrets", kept);
}

/* Leaves out what Karmada strips on the way into a Work, as each member allocates its own. */
static json_t *content_hash(const json_t *object)
{
	json_auto_t *content = json_object();
	sv_json_each_member(key, value, object)
		if (!sv_one_of(key, "apiVersion", "metadata", "status") && !json_is_null(value))
			json_object_set(content, key, value);
	if (sv_object_is(object, "", "Service"))
		strip_service(content);
	else if (sv_object_is(object, "", "ServiceAccount"))
		strip_generated_tokens(content, sv_object_name(object));
	else if (sv_object_is(object, "", "Secret") &&
		 sv_equal(sv_text_at(object, "type"), "kubernetes.io/service-account-token"))
		json_object_del(content, "data");

	sv_auto_free char *text = sv_json_dump(content, SV_JSON_GO);
	sv_auto_free char *hash = sv_sha256_hex(text, strlen(text));
	return json_string(hash);
}

static json_t *digest_of(const json_t *object, json_int_t generation)
{
	if (generation > 0)
		return json_pack("{sI}", "generation", generation);
	return json_pack("{so}", "content", content_hash(object));
}

static void set_time(json_t *digest, const char *key, int64_t time)
{
	if (time)
		json_object_set_new(digest, key, json_integer(time));
}

/* The last write that was not a status, nor the claim of Karmada's own controller. */
static int64_t last_edit(const json_t *template)
{
	int64_t latest = 0;
	sv_json_each(entry, sv_at(template, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		bool claim = sv_ends(writer.manager, "controller-manager") &&
			     json_object_size(writer.fields) == 1 &&
			     sv_at(writer.fields, "f:metadata");
		if (!claim && !sv_equal(writer.subresource, "status"))
			latest = sv_later(latest, sv_time_of(writer.time));
	}
	return latest;
}

static int64_t false_since(const json_t *work, const char *type)
{
	const json_t *condition = sv_object_condition_peek(work, type);
	return sv_equal(sv_text_at(condition, "status"), "False")
		       ? sv_time_of(sv_text_at(condition, "lastTransitionTime"))
		       : 0;
}

json_t *sv_template_digest(const json_t *template)
{
	json_t *digest = digest_of(template, sv_integer_at(template, "metadata", "generation"));
	sv_json_set_text(digest, "uid", sv_text_at(template, "metadata", "uid"));
	sv_json_set_text(digest, "policy", sv_policy_name_peek(template));
	set_time(digest, "editedAt", last_edit(template));
	set_time(digest, "writtenAt", sv_object_writes(template).edit);
	set_time(digest, "deletedAt",
		 sv_time_of(sv_text_at(template, "metadata", "deletionTimestamp")));
	if (sv_object_is_deleting(template))
		json_object_set_new(digest, "deleting", json_true());
	return digest;
}

json_t *sv_work_digest(const json_t *work)
{
	const json_t *manifest = json_array_get(sv_at(work, "spec", "workload", "manifests"), 0);
	const char *generation =
		sv_object_annotation(manifest, "resourcetemplate.karmada.io/generation");
	json_t *digest = digest_of(manifest, strtoll(generation, NULL, 10));
	struct sv_writes writes = sv_object_writes(work);
	sv_json_set_text(digest, "name", sv_object_name(work));
	set_time(digest, "editedAt", writes.spec);
	set_time(digest, "reportedAt", writes.status);
	set_time(digest, "refusedAt", false_since(work, "Applied"));
	set_time(digest, "suspendedAt", false_since(work, "Dispatching"));
	if (sv_object_has_annotation(work, "policy.karmada.io/applied-overrides") ||
	    sv_object_has_annotation(work, "policy.karmada.io/applied-cluster-overrides"))
		json_object_set_new(digest, "overridden", json_true());
	return digest;
}
