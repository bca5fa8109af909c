#include "doc/secrets.h"

#include <pthread.h>

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "doc/spellings.h"

/* Smaller numbers are ports, sizes and counts; larger ones may be an unquoted password. */
#define MIN_SECRET_NUMBER 100000

struct sv_secrets {
	pthread_rwlock_t lock;
	struct sv_phrases *phrases;
};

struct sv_secrets *sv_secrets_new(void)
{
	struct sv_secrets *secrets = sv_alloc(1, sizeof(*secrets));
	pthread_rwlock_init(&secrets->lock, NULL);
	secrets->phrases = sv_phrases_new();
	return secrets;
}

void sv_secrets_free(struct sv_secrets *secrets)
{
	if (!secrets)
		return;
	pthread_rwlock_destroy(&secrets->lock);
	sv_phrases_free(secrets->phrases);
	free(secrets);
}

void sv_secrets_add(struct sv_secrets *secrets, const char *bytes, size_t length)
{
	if (!secrets)
		return;
	pthread_rwlock_wrlock(&secrets->lock);
	sv_spellings_add(secrets->phrases, bytes, length);
	pthread_rwlock_unlock(&secrets->lock);
}

static char *spell_large_number(const json_t *value)
{
	return sv_json_integer(value) >= MIN_SECRET_NUMBER ? sv_json_dump(value, SV_JSON_GO) : NULL;
}

void sv_secrets_add_leaves(struct sv_secrets *secrets, const json_t *values)
{
	sv_auto_free char *number = spell_large_number(values);
	if (number)
		sv_secrets_add(secrets, number, strlen(number));
	if (json_is_string(values))
		sv_secrets_add(secrets, json_string_value(values), json_string_length(values));
	sv_json_each(item, values)
		sv_secrets_add_leaves(secrets, item);
	sv_json_each_member(key, member, values)
		sv_secrets_add_leaves(secrets, member);
}

static void add_data(struct sv_secrets *secrets, const json_t *secret)
{
	sv_json_each_member(key, value, sv_at(secret, "data")) {
		sv_auto_buffer bytes = {0};
		sv_auto_error ignored = {0};
		if (json_is_string(value) && sv_base64_decode(&bytes, json_string_value(value),
							      json_string_length(value), &ignored))
			sv_secrets_add(secrets, bytes.data, bytes.length);
		else
			sv_secrets_add_leaves(secrets, value);
	}
	sv_secrets_add_leaves(secrets, sv_at(secret, "stringData"));
}

void sv_secrets_add_object(struct sv_secrets *secrets, const json_t *object)
{
	if (!secrets || !sv_object_is_secret(object))
		return;
	/* A packed release is large and turns up nowhere else; whoever unpacks it registers its
	 * parts. */
	if (sv_equal(sv_text_at(object, "type"), "helm.sh/release.v1"))
		return;
	const char *text = sv_object_annotation(object, SV_LAST_APPLIED);
	sv_auto_error ignored = {0};
	json_auto_t *applied = *text ? sv_json_parse(text, strlen(text), &ignored) : NULL;
	add_data(secrets, object);
	add_data(secrets, applied);
	if (!applied)
		sv_secrets_add(secrets, text, strlen(text));
}

/* The length of a line break with the diff marker and indentation after it, or 0. */
static size_t fold_length(const char *text)
{
	if (*text != '\n')
		return 0;
	size_t marker = text[1] == '+' || text[1] == '-';
	size_t indent = strspn(text + 1 + marker, " ");
	return indent ? 1 + marker + indent : 0;
}

/* YAML folds a long value at its spaces, so look again with each fold as one space. */
static bool find_folded(const struct sv_phrases *phrases, const char *text, size_t length,
			enum sv_reach least, bool *covered)
{
	sv_auto_free char *joined = sv_alloc(length, 1);
	size_t count = 0;
	for (size_t at = 0; at < length; count++) {
		size_t fold = fold_length(text + at);
		joined[count] = (char)(fold ? ' ' : text[at]);
		at += fold ? fold : 1;
	}
	sv_auto_free bool *joined_covered = sv_alloc(count, sizeof(bool));
	if (count == length || !sv_phrases_find(phrases, joined, count, least, joined_covered))
		return false;
	for (size_t at = 0, i = 0; at < length; i++) {
		size_t fold = fold_length(text + at);
		covered[at] |= joined_covered[i];
		at += fold ? fold : 1;
	}
	return true;
}

static bool find(struct sv_secrets *secrets, const char *text, size_t length, enum sv_reach least,
		 bool *covered)
{
	pthread_rwlock_rdlock(&secrets->lock);
	bool found = sv_phrases_find(secrets->phrases, text, length, least, covered);
	if (memchr(text, '\n', length))
		found |= find_folded(secrets->phrases, text, length, least, covered);
	pthread_rwlock_unlock(&secrets->lock);
	return found;
}

bool sv_secrets_occur(struct sv_secrets *secrets, const char *text, size_t length)
{
	sv_auto_free bool *covered = sv_alloc(length, sizeof(bool));
	return secrets && find(secrets, text, length, SV_REACH_WORD, covered);
}

/* False, with `out` untouched, when there is nothing to hide. Line breaks stay. */
static bool scrub(struct sv_secrets *secrets, const char *text, size_t length,
		  struct sv_buffer *out)
{
	sv_auto_free bool *covered = sv_alloc(length, sizeof(bool));
	bool found = find(secrets, text, length, SV_REACH_WHOLE, covered);
	bool hiding = false;
	for (size_t at = 0; found && at < length; at++) {
		bool hidden = covered[at] && text[at] != '\n';
		if (!hidden)
			sv_buffer_add_char(out, text[at]);
		else if (!hiding)
			sv_buffer_add(out, SV_MASK);
		hiding = hidden;
	}
	return found;
}

char *sv_secrets_scrub_text(struct sv_secrets *secrets, const char *text)
{
	struct sv_buffer out = {0};
	if (secrets && text && scrub(secrets, text, strlen(text), &out))
		return sv_buffer_take(&out);
	return sv_copy(text);
}

static bool is_secret_number(struct sv_secrets *secrets, const json_t *value)
{
	sv_auto_free char *number = spell_large_number(value);
	sv_auto_buffer scrubbed = {0};
	return number && scrub(secrets, number, strlen(number), &scrubbed);
}

static void scrub_entry(struct sv_secrets *secrets, json_t *object, void *entry)
{
	if (is_secret_number(secrets, json_object_iter_value(entry)))
		json_object_iter_set_new(object, entry, json_string(SV_MASK));
	else
		sv_secrets_scrub(secrets, json_object_iter_value(entry));
}

void sv_secrets_scrub(struct sv_secrets *secrets, json_t *document)
{
	if (!secrets)
		return;
	sv_auto_buffer out = {0};
	if (json_is_string(document) &&
	    scrub(secrets, json_string_value(document), json_string_length(document), &out)) {
		/* A piece of a long value may end inside a character. */
		json_auto_t *valid = sv_json_bytes(out.data, out.length);
		json_string_setn_nocheck(document, json_string_value(valid),
					 json_string_length(valid));
	}
	for (size_t i = 0; i < json_array_size(document); i++) {
		if (is_secret_number(secrets, json_array_get(document, i)))
			json_array_set_new(document, i, json_string(SV_MASK));
		else
			sv_secrets_scrub(secrets, json_array_get(document, i));
	}
	sv_json_each_member(key, member, document)
		scrub_entry(secrets, document, json_object_key_to_iter(key));
}

void sv_secrets_scrub_member(struct sv_secrets *secrets, json_t *object, const char *key)
{
	void *entry = json_object_iter_at(object, key);
	if (secrets && entry)
		scrub_entry(secrets, object, entry);
}
