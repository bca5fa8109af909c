#include "desired/checksums.h"

#include "base/encoding.h"
#include "base/text.h"
#include "desired/source/secret_values.h"
#include "desired/vocabulary.h"
#include "doc/object.h"

struct sv_checksums sv_checksums_start(void)
{
	return (struct sv_checksums){json_object(), json_object()};
}

void sv_checksums_clear(struct sv_checksums *checksums)
{
	json_decref(checksums->stand_ins);
	json_decref(checksums->public);
}

/* Each stand-in is as long as its checksum, and depends only on where that was found. */
void sv_checksums_note(struct sv_checksums *checksums, const json_t *object, json_t *words)
{
	json_auto_t *digests = sv_digests_in(object);
	sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
	for (size_t i = 0; i < json_array_size(digests); i++) {
		const char *digest = sv_json_text_peek(json_array_get(digests, i));
		sv_auto_free char *place = sv_format("%s %zu", key, i);
		sv_auto_free char *digits = sv_sha256_hex(place, strlen(place));
		sv_auto_buffer stand_in = {0};
		while (stand_in.length < strlen(digest))
			sv_buffer_add(&stand_in, digits);
		sv_buffer_set_length(&stand_in, strlen(digest));
		sv_json_set_text(checksums->stand_ins, digest, stand_in.data);
		json_object_set_new(words, stand_in.data, json_true());
	}
}

void sv_checksums_note_public(struct sv_checksums *checksums, const json_t *decoy)
{
	json_auto_t *digests = sv_digests_in(decoy);
	sv_words_add(checksums->public, digests);
}

void sv_checksums_replace(const struct sv_checksums *checksums, json_t *leaf)
{
	json_auto_t *digests = json_object_size(checksums->stand_ins) ? sv_digests_in(leaf) : NULL;
	sv_json_each(digest, digests) {
		const char *own = json_string_value(digest);
		const char *stand_in = sv_text_at(checksums->stand_ins, own);
		if (!*stand_in || sv_at(checksums->public, own))
			continue;
		sv_auto_free char *text = sv_copy(json_string_value(leaf));
		memcpy(strstr(text, own), stand_in, json_string_length(digest));
		json_string_set(leaf, text);
	}
}
