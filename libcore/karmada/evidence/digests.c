#include "karmada/evidence/digests.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/managed_fields.h"
#include "karmada/binding.h"
#include "karmada/evidence/revision.h"
#include "karmada/policy/manifest.h"
#include "karmada/policy/workload.h"

static json_t *hash_of(const json_t *tree)
{
	sv_auto_free char *text = sv_json_dump(tree, SV_JSON_GO);
	sv_auto_free char *hash = sv_sha256_hex(text, strlen(text));
	return json_string(hash);
}

json_t *sv_manifest_hash(const json_t *manifest, bool marks)
{
	json_auto_t *pruned = sv_manifest_content(manifest);
	json_auto_t *content = json_object();
	sv_json_each_member(key, value, pruned)
		if (!sv_one_of(key, "apiVersion", "metadata") && !sv_json_is_zero(value))
			json_object_set(content, key, value);
	if (marks)
		json_object_set_new(content, "metadata",
				    json_pack("[O? O?]", sv_at(pruned, "metadata", "labels"),
					      sv_at(pruned, "metadata", "annotations")));
	return hash_of(content);
}

/* Of the labels and annotations that a Work takes from its template. Karmada's own vary. */
static json_t *marks_hash(const json_t *object)
{
	json_auto_t *shell = json_pack("{ss ss s{}}", "kind", sv_object_kind(object), "type",
				       sv_text_at(object, "type"), "metadata");
	for (const char *const *field = SV_WORDS("labels", "annotations"); *field; field++) {
		json_t *kept = sv_json_ensure_object_peek(sv_at(shell, "metadata"), *field);
		sv_json_each_member(key, value, sv_at(object, "metadata", *field))
			if (!sv_contains(key, "karmada.io/"))
				json_object_set(kept, key, value);
	}
	json_auto_t *pruned = sv_manifest_content(shell);
	return hash_of(sv_at(pruned, "metadata"));
}

/* Takes over `digest`, and gives it back. */
static json_t *with_hashes(json_t *digest, const json_t *object)
{
	json_object_set_new(digest, "marks", marks_hash(object));
	if (!sv_at(digest, "generation"))
		json_object_set_new(digest, "content", sv_manifest_hash(object, false));
	return digest;
}

json_t *sv_template_digest(const json_t *template)
{
	return with_hashes(sv_template_revision(template), template);
}

static void add_record(json_t *digest, const char *kind, const char *text)
{
	if (*text)
		sv_json_set_text(sv_json_ensure_object_peek(digest, "overrides"), kind, text);
}

json_t *sv_work_digest(const json_t *work)
{
	const json_t *manifest = sv_work_manifest_peek(work);
	json_t *digest = with_hashes(sv_work_revision(work), manifest);
	const char *share = sv_workload_share_field_peek(manifest);
	if (share && sv_at(manifest, "spec", share))
		json_object_set(digest, "replicas", sv_at(manifest, "spec", share));
	add_record(digest, "ClusterOverridePolicy",
		   sv_object_annotation(work, "policy.karmada.io/applied-cluster-overrides"));
	add_record(digest, "OverridePolicy",
		   sv_object_annotation(work, "policy.karmada.io/applied-overrides"));
	if (sv_at(digest, "overrides"))
		json_object_set_new(digest, "manifest", sv_manifest_hash(manifest, true));
	return digest;
}

json_t *sv_policy_digest(const json_t *policy)
{
	json_t *metadata = json_object();
	for (const char *const *key = SV_WORDS("namespace", "name", "deletionTimestamp"); *key;
	     key++)
		sv_json_copy_member(metadata, sv_at(policy, "metadata"), *key);
	json_t *digest = json_pack("{ss ss so so*}", "apiVersion", sv_text_at(policy, "apiVersion"),
				   "kind", sv_object_kind(policy), "metadata", metadata, "spec",
				   json_deep_copy(sv_at(policy, "spec")));
	json_object_set_new(digest, "editedAt", json_integer(sv_object_writes(policy).spec));
	sv_policy_default(digest);
	return digest;
}
