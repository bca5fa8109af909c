#include "judge/stale/leftover.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"

#define REVISION_DIGITS 16

char *sv_leftover_revision(const json_t *object)
{
	static const char *const steady[] = {"uid", "generation", "labels", "annotations",
					     "ownerReferences"};
	const json_t *metadata = sv_at(object, "metadata");
	sv_auto_buffer text = {0};
	for (size_t i = 0; i < SV_COUNT(steady); i++)
		if (sv_at(metadata, steady[i]))
			sv_json_write(&text, sv_at(metadata, steady[i]), SV_JSON_GO);
	if (!sv_at(metadata, "generation"))
		sv_buffer_add(&text, sv_text_at(metadata, "resourceVersion"));
	char *digest = sv_sha256_hex(sv_buffer_peek(&text), text.length);
	digest[REVISION_DIGITS] = '\0';
	return digest;
}

static char *doubt_not_deleting(const json_t *object)
{
	if (!sv_object_is_deleting(object))
		return NULL;
	sv_auto_free char *finalizers = sv_json_join(sv_at(object, "metadata", "finalizers"), ", ");
	return sv_format("it is being deleted already%s%s",
			 *finalizers ? "; it waits for the finalizers " : "", finalizers);
}

struct sv_leftover *sv_leftover_new(struct sv_place place, const json_t *object,
				    enum sv_verdict verdict, const char *format, ...)
{
	if (!place.object.kind)
		place.object = sv_ref_of(object);
	json_t *details = json_pack("{s[]}", "evidence");
	sv_auto_free char *message = SV_FORMATTED(format);
	sv_auto_free char *revision = sv_leftover_revision(object);
	sv_json_set_text(details, "message", message);
	sv_json_set_text(details, "created", sv_text_at(object, "metadata", "creationTimestamp"));
	sv_json_set_text(details, "uid", sv_text_at(object, "metadata", "uid"));
	sv_json_set_text(details, "revision", revision);

	struct sv_leftover *leftover = sv_alloc(1, sizeof(*leftover));
	leftover->finding = (struct sv_finding){sv_place_copy(place), verdict, details};
	sv_proofs_settle(&leftover->proofs, SV_PROOF_NOT_DELETING, doubt_not_deleting(object));
	return leftover;
}

void sv_leftover_free(struct sv_leftover *leftover)
{
	if (!leftover)
		return;
	sv_place_clear(&leftover->finding.place);
	sv_finding_clear(&leftover->finding);
	sv_proofs_clear(&leftover->proofs);
	free(leftover);
}

void sv_leftover_evidence(json_t *item, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	json_array_append_new(sv_at(item, "evidence"), sv_json_string(text));
}

void sv_leftover_removal(json_t *item, bool automatic, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	json_object_set_new(
		item, "removal",
		json_pack("{s:b, s:o}", "automatic", automatic, "message", sv_json_string(text)));
}

bool sv_is_namespace(struct sv_ref ref)
{
	return sv_equal(ref.api_version, "v1") && sv_equal(ref.kind, "Namespace");
}

bool sv_is_container(struct sv_ref ref)
{
	return sv_is_namespace(ref) || sv_is_crd(ref);
}

bool sv_may_contain(struct sv_ref container, struct sv_ref ref)
{
	if (sv_is_namespace(container))
		return sv_equal(ref.namespace, container.name);
	sv_auto_free char *group = sv_group_of(ref.api_version);
	const char *dot = strchr(container.name, '.');
	return sv_is_crd(container) && dot && sv_equal(dot + 1, group);
}

bool sv_kinds_include(const json_t *kinds, const char *api_version, const char *kind)
{
	sv_auto_free char *group = sv_group_of(api_version);
	sv_json_each_member(key, known, kinds)
		if (sv_object_is(known, group, kind))
			return true;
	return false;
}

void sv_kinds_add(json_t *kinds, struct sv_ref ref)
{
	struct sv_ref kind = {ref.api_version, ref.kind, "", ""};
	sv_auto_free char *key = sv_ref_key(kind);
	json_object_set_new(kinds, key, sv_ref_to_json(kind));
}
