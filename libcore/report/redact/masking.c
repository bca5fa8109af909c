#include "report/redact/masking.h"
#include "controller/failure.h"

#include "base/text.h"
#include "doc/masking/embedded.h"
#include "doc/masking/quoted.h"
#include "doc/masking/secret_data.h"
#include "doc/object.h"
#include "report/redact/overrides.h"

static enum sv_loss worse(enum sv_loss left, enum sv_loss right)
{
	return left > right ? left : right;
}

static bool is_message(const char *key)
{
	return sv_one_of(key, "message", "description") || sv_ends(key, "Message");
}

/* Status fields that only name things stay: a chart is often called like a Secret's user. */
static bool is_identifier(const char *key)
{
	return sv_one_of(key, "name", "namespace", "kind", "group", "version", "type", "status",
			 "reason", "featureID", "releaseName", "releaseNamespace", "chartName");
}

static enum sv_loss mask_embedded(json_t *string)
{
	sv_auto_free char *masked = NULL;
	enum sv_embedding found = sv_embedded_mask(sv_json_text_peek(string), &masked);
	if (found == SV_EMBEDS_NOTHING)
		return SV_LOST_NOTHING;
	json_string_set(string, sv_or(masked, SV_MASK));
	return masked ? SV_LOST_SECRETS : SV_LOST_MEANING;
}

/*
 * Each line of a Secret is registered, and a source shares lines such as "namespace: shop" with any
 * Secret that holds manifests. So of a source only the values count.
 */
static bool source_holds_secret(const struct sv_masking *masking, const char *text)
{
	json_auto_t *lines = sv_json_split(text, '\n');
	sv_json_each(line, lines) {
		const char *whole = sv_json_text_peek(line), *colon = strstr(whole, ": ");
		const char *value = colon ? colon + strlen(": ") : whole + strspn(whole, "- ");
		if (!sv_ends(whole, ":") && !json_object_get(masking->names, value) &&
		    sv_secrets_occur(masking->secrets, value, strlen(value)))
			return true;
	}
	return false;
}

static bool holds_secret(const struct sv_masking *masking, const json_t *string)
{
	const char *text = sv_json_text_peek(string);
	if (!sv_secrets_occur(masking->secrets, text, json_string_length(string)))
		return false;
	return !masking->sources || !sv_contains(text, "apiVersion: ") ||
	       source_holds_secret(masking, text);
}

/* `*replacement` is set when `leaf` cannot stay. */
static enum sv_loss mask_leaf(const struct sv_masking *masking, json_t *leaf, json_t **replacement)
{
	if (json_is_string(leaf) && json_object_get(masking->names, sv_json_text_peek(leaf)))
		return SV_LOST_NOTHING;
	enum sv_loss loss = mask_embedded(leaf);
	if (json_is_string(leaf) && !holds_secret(masking, leaf)) {
		sv_insights_replace_checksums(masking->insights, leaf);
		return loss;
	}
	*replacement = sv_secrets_scrub_leaf(masking->secrets, leaf);
	sv_insights_replace_checksums(masking->insights, *replacement);
	return *replacement ? SV_LOST_MEANING : loss;
}

static enum sv_loss mask_member(const struct sv_masking *masking, json_t *holder, const char *key,
				bool in_status);

static enum sv_loss mask_value(const struct sv_masking *masking, json_t *value, bool in_status,
			       json_t **replacement)
{
	if (json_is_string(value) || json_is_number(value))
		return mask_leaf(masking, value, replacement);
	enum sv_loss loss = sv_embedded_is_secret(value) ? SV_LOST_SECRETS : SV_LOST_NOTHING;
	sv_secret_mask_data(value);
	for (size_t i = 0; i < json_array_size(value); i++) {
		json_t *item = NULL;
		loss = worse(loss, mask_value(masking, json_array_get(value, i), in_status, &item));
		if (item)
			json_array_set_new(value, i, item);
	}
	sv_json_each_member(key, member, value)
		loss = worse(loss, mask_member(masking, value, key, in_status));
	return loss;
}

static enum sv_loss mask_member(const struct sv_masking *masking, json_t *holder, const char *key,
				bool in_status)
{
	if (in_status && is_identifier(key) && json_is_string(json_object_get(holder, key)))
		return SV_LOST_NOTHING;
	json_t *replacement = NULL;
	enum sv_loss loss =
		mask_value(masking, json_object_get(holder, key), in_status, &replacement);
	if (replacement)
		json_object_set_new(holder, key, replacement);
	bool prose = (in_status && is_message(key)) || sv_equal(key, SV_LAST_APPLIED);
	return prose && loss ? SV_LOST_PROSE : loss;
}

enum sv_loss sv_masking_apply(const struct sv_masking *masking, json_t *holder, const char *key)
{
	return mask_member(masking, holder, key, sv_equal(key, "status"));
}

enum sv_loss sv_masking_apply_object(const struct sv_masking *masking, json_t *object)
{
	json_t *metadata = sv_at(object, "metadata");
	sv_secret_mask_data(object);
	sv_redact_overrides(object);
	enum sv_loss loss = worse(sv_masking_apply(masking, metadata, "labels"),
				  sv_masking_apply(masking, metadata, "annotations"));
	sv_json_each_member(key, member, object)
		if (!sv_one_of(key, "apiVersion", "kind", "metadata"))
			loss = worse(loss, sv_masking_apply(masking, object, key));
	return loss;
}

void sv_masking_blank_messages(json_t *value)
{
	sv_json_each(item, value)
		sv_masking_blank_messages(item);
	sv_json_each_member(key, member, value) {
		if (is_message(key) && json_string_length(member))
			json_string_set(member, SV_MASKING_WITHHELD);
		sv_masking_blank_messages(member);
	}
}

void sv_masking_blank_quotations(json_t *value)
{
	sv_json_each(item, value)
		sv_masking_blank_quotations(item);
	sv_json_each_member(key, member, value) {
		if (is_message(key) && json_is_string(member)) {
			sv_auto_free char *unquoted =
				sv_failure_without_source(sv_json_text_peek(member));
			sv_auto_free char *masked = sv_mask_quoted_values(unquoted);
			json_string_set(member, masked);
		}
		sv_masking_blank_quotations(member);
	}
}
