#include "doc/masking/secrets.h"

#include <ctype.h>
#include <pthread.h>

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/masking/spellings.h"
#include "doc/masking/url_credentials.h"
#include "doc/object.h"

/* Smaller numbers are ports, sizes and counts; larger ones may be an unquoted password. */
#define MIN_SECRET_NUMBER 100000
#define MIN_CREDENTIAL_LENGTH 8

struct sv_secrets {
	pthread_rwlock_t lock;
	struct sv_phrases *phrases;
	json_t *names; /* a set; see sv_secrets_spare_names() */
};

struct sv_secrets *sv_secrets_new(void)
{
	struct sv_secrets *secrets = sv_alloc(1, sizeof(*secrets));
	pthread_rwlock_init(&secrets->lock, NULL);
	secrets->phrases = sv_phrases_new();
	secrets->names = json_object();
	return secrets;
}

void sv_secrets_free(struct sv_secrets *secrets)
{
	if (!secrets)
		return;
	pthread_rwlock_destroy(&secrets->lock);
	sv_phrases_free(secrets->phrases);
	json_decref(secrets->names);
	free(secrets);
}

size_t sv_secrets_bytes(struct sv_secrets *secrets)
{
	pthread_rwlock_rdlock(&secrets->lock);
	size_t bytes = sv_phrases_bytes(secrets->phrases);
	pthread_rwlock_unlock(&secrets->lock);
	return bytes;
}

void sv_secrets_add(struct sv_secrets *secrets, const char *bytes, size_t length)
{
	if (!secrets)
		return;
	pthread_rwlock_wrlock(&secrets->lock);
	sv_spellings_add(secrets->phrases, bytes, length);
	pthread_rwlock_unlock(&secrets->lock);
}

void sv_secrets_add_credential(struct sv_secrets *secrets, const char *text)
{
	if (strlen(text) >= MIN_CREDENTIAL_LENGTH)
		sv_secrets_add(secrets, text, strlen(text));
}

void sv_secrets_add_url(struct sv_secrets *secrets, const char *url)
{
	if (!sv_contains(url, "://") || sv_contains(url, "{{"))
		return;
	sv_secrets_add_credential(secrets, sv_or(strchr(url, '?'), "?") + 1);
	size_t length = strlen(url);
	sv_auto_free bool *covered = sv_alloc(length + 1, sizeof(bool));
	sv_url_credentials_find(url, length, covered);
	for (size_t start = 0, end = 0; start < length; start = end + 1) {
		for (end = start; covered[end];)
			end++;
		sv_auto_free char *credential = sv_copy_bytes(url + start, end - start);
		const char *colon = url[end] == '@' ? strchr(credential, ':') : NULL;
		sv_secrets_add_credential(secrets, colon && colon[1] ? colon + 1 : credential);
	}
}

void sv_secrets_merge(struct sv_secrets *secrets, const struct sv_secrets *others)
{
	if (!secrets || !others)
		return;
	pthread_rwlock_wrlock(&secrets->lock);
	sv_phrases_merge(secrets->phrases, others->phrases);
	pthread_rwlock_unlock(&secrets->lock);
}

static bool is_name_byte(char byte)
{
	return isalnum((unsigned char)byte) || (byte && strchr("-_./", byte));
}

static size_t name_length(const char *text)
{
	size_t length = 0;
	while (is_name_byte(text[length]))
		length++;
	return length;
}

static void add_names(void *names, const json_t *leaf)
{
	for (const char *at = sv_json_text_peek(leaf); *at;) {
		size_t length = name_length(at);
		if (length)
			json_object_setn_new_nocheck(names, at, length, json_true());
		at += length ? length : 1;
	}
}

void sv_secrets_spare_names(struct sv_secrets *secrets, const json_t *values)
{
	if (!secrets)
		return;
	pthread_rwlock_wrlock(&secrets->lock);
	if (!sv_phrases_is_empty(secrets->phrases))
		sv_json_visit_leaves(values, add_names, secrets->names);
	pthread_rwlock_unlock(&secrets->lock);
}

static char *spell_large_number(const json_t *value)
{
	return sv_json_integer(value) >= MIN_SECRET_NUMBER ? sv_json_dump(value, SV_JSON_GO) : NULL;
}

static void add_leaf(void *secrets, const json_t *leaf)
{
	sv_auto_free char *number = spell_large_number(leaf);
	if (number)
		sv_secrets_add(secrets, number, strlen(number));
	if (json_is_string(leaf))
		sv_secrets_add(secrets, json_string_value(leaf), json_string_length(leaf));
}

void sv_secrets_add_leaves(struct sv_secrets *secrets, const json_t *values)
{
	sv_json_visit_leaves(values, add_leaf, secrets);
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
	/* A packed Helm release is large and is never quoted; whoever unpacks it adds its parts. */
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

/* Uncovers each public name that is covered in part, and gives whether anything is left. */
static bool spare_names(const json_t *names, const char *text, size_t length, bool *covered)
{
	for (size_t at = 0; at < length;) {
		size_t size = name_length(text + at);
		bool inside = size && memchr(covered + at, false, size) &&
			      !(at && covered[at - 1] && covered[at]) &&
			      !(covered[at + size - 1] && at + size < length && covered[at + size]);
		if (inside && json_object_getn(names, text + at, size))
			memset(covered + at, false, size);
		at += size ? size : 1;
	}
	return memchr(covered, true, length);
}

static bool find(struct sv_secrets *secrets, const char *text, size_t length, enum sv_reach least,
		 bool *covered)
{
	pthread_rwlock_rdlock(&secrets->lock);
	bool found = sv_phrases_find(secrets->phrases, text, length, least, covered);
	if (memchr(text, '\n', length))
		found |= find_folded(secrets->phrases, text, length, least, covered);
	found = found && spare_names(secrets->names, text, length, covered);
	pthread_rwlock_unlock(&secrets->lock);
	return sv_url_credentials_find(text, length, covered) || found;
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

json_t *sv_secrets_scrub_leaf(struct sv_secrets *secrets, const json_t *leaf)
{
	sv_auto_free char *number = spell_large_number(leaf);
	const char *text = number ? number : json_string_value(leaf);
	sv_auto_buffer out = {0};
	if (!secrets || !text ||
	    !scrub(secrets, text, number ? strlen(number) : json_string_length(leaf), &out))
		return NULL;
	return number ? json_string(SV_MASK) : sv_json_bytes(out.data, out.length);
}

void sv_secrets_scrub(struct sv_secrets *secrets, json_t *document)
{
	for (size_t i = 0; secrets && i < json_array_size(document); i++) {
		json_t *item = json_array_get(document, i);
		json_t *scrubbed = sv_secrets_scrub_leaf(secrets, item);
		if (scrubbed)
			json_array_set_new(document, i, scrubbed);
		else
			sv_secrets_scrub(secrets, item);
	}
	sv_json_each_member(key, member, secrets ? document : NULL) {
		json_t *scrubbed = sv_secrets_scrub_leaf(secrets, member);
		if (scrubbed)
			json_object_iter_set_new(document, json_object_key_to_iter(key), scrubbed);
		else
			sv_secrets_scrub(secrets, member);
	}
}
