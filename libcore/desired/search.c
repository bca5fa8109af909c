#include "desired/search.h"

#include <ctype.h>

#include "base/encoding.h"
#include "controller/status.h"
#include "desired/decoy.h"
#include "desired/helm/steps.h"
#include "desired/source/secret_values.h"
#include "desired/source/summary_secrets.h"
#include "doc/managed_fields.h"
#include "doc/yaml.h"

bool sv_desired_may_have_lost_secrets(const struct sv_desired *desired)
{
	for (size_t i = 0; i < desired->release_count; i++)
		if (desired->releases[i]->lost_secret)
			return true;
	const struct sv_holdings *holdings = desired->holdings;
	json_auto_t *summary = holdings->input_count ? sv_summary_object(desired->summary) : NULL;
	int64_t deployed_at = sv_feature_applied_at(summary, desired->feature);
	for (size_t i = 0; i < holdings->input_count; i++) {
		const json_t *secret = holdings->inputs[i];
		int64_t written_at = sv_object_written_at(secret);
		if (!written_at || (deployed_at && written_at > deployed_at))
			return true;
		sv_json_each_member(key, value, sv_at(secret, "data"))
			if (!json_string_length(value))
				return true;
	}
	return false;
}

static const char *input_text_peek(struct sv_holdings *holdings)
{
	if (holdings->input_text)
		return holdings->input_text;
	struct sv_buffer text = {0};
	for (size_t i = 0; i < holdings->input_count; i++) {
		sv_json_each_member(key, value, sv_at(holdings->inputs[i], "data")) {
			sv_auto_buffer bytes = {0};
			sv_auto_error ignored = {0};
			sv_base64_decode(&bytes, sv_json_text_peek(value),
					 json_string_length(value), &ignored);
			sv_buffer_format(&text, "\n%s", sv_buffer_peek(&bytes));
		}
	}
	return holdings->input_text = sv_buffer_take(&text);
}

bool sv_desired_secrets_spell(const struct sv_desired *desired, const char *name)
{
	if (!*name)
		return false;
	const char *text = input_text_peek(desired->holdings);
	for (const char *at = text; *at && (at = strstr(at + 1, name));)
		if (!isalnum((unsigned char)at[-1]) && !isalnum((unsigned char)at[strlen(name)]))
			return true;
	return sv_secrets_occur(sv_desired_secrets_peek(desired), name, strlen(name));
}

/* Charts change the case of what they are given, and write it out to be read as YAML. */
static void add_as_charts_spell_it(struct sv_secrets *secrets, const json_t *leaf)
{
	sv_auto_error ignored = {0};
	json_auto_t *parsed = sv_yaml_parse(sv_json_text_peek(leaf), json_string_length(leaf),
					    SV_YAML_INTEGERS, &ignored);
	sv_auto_free char *in_quotes = sv_format("\"%s\"", sv_json_text_peek(leaf));
	json_auto_t *unescaped =
		sv_yaml_parse(in_quotes, strlen(in_quotes), SV_YAML_INTEGERS, &ignored);
	sv_secrets_add_leaves(secrets, leaf);
	sv_secrets_add_leaves(secrets, parsed);
	sv_secrets_add_leaves(secrets, unescaped);
	sv_auto_free char *text = sv_lower(sv_json_text_peek(leaf));
	sv_secrets_add(secrets, text, strlen(text));
	for (char *at = text; *at; at++)
		*at = (char)toupper((unsigned char)*at);
	sv_secrets_add(secrets, text, strlen(text));
}

/* Skips the places that no Secret fills now: their earlier values are taken for public too. */
static void add_unless_public(struct sv_secrets *secrets, const json_t *values,
			      const json_t *wanted, const json_t *decoy)
{
	if (wanted && sv_json_equal(wanted, decoy) && !json_is_object(wanted))
		return;
	if (json_is_string(values) || json_is_number(values))
		add_as_charts_spell_it(secrets, values);
	/* List items may have moved, so one counts as public only if it is unchanged. */
	for (size_t i = 0; i < json_array_size(values); i++) {
		bool same = sv_json_equal(json_array_get(values, i), json_array_get(wanted, i));
		add_unless_public(secrets, json_array_get(values, i),
				  same ? json_array_get(wanted, i) : NULL,
				  json_array_get(decoy, i));
	}
	sv_json_each_member(key, member, values)
		add_unless_public(secrets, member, sv_at(wanted, key), sv_at(decoy, key));
}

static json_t *unchanged_part(const json_t *values, const json_t *stored)
{
	if (!json_is_object(values))
		return sv_json_equal(values, stored) ? json_deep_copy(values) : NULL;
	json_t *part = json_object();
	sv_json_each_member(key, member, values)
		json_object_set_new(part, key, unchanged_part(member, sv_at(stored, key)));
	return part;
}

/* The texts of `object` in the places where a render and its decoy differ; of many lines, those. */
static void add_shaped(struct sv_secrets *secrets, const json_t *object, const json_t *wanted,
		       const json_t *decoy)
{
	if (!wanted || sv_json_equal(wanted, decoy))
		return;
	json_auto_t *lines = sv_json_split(sv_json_text_peek(object), '\n');
	json_auto_t *public_lines = sv_json_split(sv_json_text_peek(decoy), '\n');
	json_auto_t *public = json_object();
	sv_json_each(line, public_lines)
		json_object_set_new(public, json_string_value(line), json_true());
	sv_json_each(line, lines)
		if (!sv_at(public, json_string_value(line)))
			sv_secrets_add_leaves(secrets, line);
	for (size_t i = 0; i < json_array_size(object); i++)
		add_shaped(secrets, json_array_get(object, i), json_array_get(wanted, i),
			   json_array_get(decoy, i));
	sv_json_each_member(key, member, object)
		add_shaped(secrets, member, sv_at(wanted, key), sv_at(decoy, key));
}

/* What a chart makes of another's Secret, such as a checksum, in any spelling and from any time. */
static void add_made_of_lookups(struct sv_secrets *secrets, const struct sv_desired *desired,
				const struct sv_wanted_release *release)
{
	struct sv_map stored = {0};
	for (size_t i = 0; i < release->stored_objects.count; i++) {
		const json_t *object = release->stored_objects.all[i].object;
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		sv_map_put(&stored, key, (void *)object);
	}
	for (size_t i = 0; i < release->rendered_objects.count; i++) {
		const struct sv_wanted *wanted = &release->rendered_objects.all[i];
		const struct sv_wanted *decoy = sv_wanted_decoy_peek(desired, wanted);
		sv_auto_free char *key = sv_ref_key(sv_ref_of(wanted->object));
		if (!decoy)
			continue;
		add_shaped(secrets, wanted->hashed, wanted->hashed, decoy->object);
		add_shaped(secrets, sv_map_get_peek(&stored, key), wanted->hashed, decoy->object);
	}
	sv_map_clear(&stored, NULL);
}

static void add_release(struct sv_secrets *secrets, const struct sv_desired *desired,
			const struct sv_wanted_release *release)
{
	const json_t *stored = release->stored ? release->stored->config : NULL;
	const json_t *decoy = sv_release_decoy_values_peek(desired, release);
	sv_secrets_add_passwords(secrets, stored);
	sv_json_each(found, release->found_secrets)
		if (!release->guessed)
			sv_secrets_add_object(secrets, found);
	if (release->recipe && !release->guessed &&
	    sv_lookups_found_foreign_secret(release->recipe->lookups))
		add_made_of_lookups(secrets, desired, release);
	if (release->given_secrets) {
		add_unless_public(secrets, release->values, release->values, decoy);
		json_auto_t *kept = sv_desired_may_have_lost_secrets(desired)
					    ? unchanged_part(release->values, stored)
					    : json_deep_copy(release->values);
		add_unless_public(secrets, stored, kept, decoy);
	}
	/* Helm does not store patches, so any of the manifest may come from an earlier one. */
	bool patched_otherwise =
		release->has_secret_patches && release->action != SV_RELEASE_NOTHING;
	/* A snapshot sorts them out itself; see desired/insights.h. */
	bool has_secret_digests =
		release->given_secrets && !desired->holdings->renderer->options.insights;
	for (size_t i = 0; i < release->stored_objects.count; i++) {
		const json_t *object = release->stored_objects.all[i].object;
		sv_secrets_add_object(secrets, object);
		if (patched_otherwise)
			sv_secrets_add_manifest(secrets, object);
		json_auto_t *digests = has_secret_digests ? sv_digests_in(object) : NULL;
		sv_secrets_add_leaves(secrets, digests);
	}
}

/* A Secret that holds the word "shop" has nothing to do with the image registry/shop. */
static void spare_public_names(struct sv_secrets *secrets, const struct sv_desired *desired)
{
	for (size_t i = 0; i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		const struct sv_wanted *decoy =
			wanted->stored ? NULL : sv_wanted_decoy_peek(desired, wanted);
		if (decoy && !sv_object_is_secret(decoy->object))
			sv_secrets_spare_names(secrets, decoy->object);
	}
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		sv_secrets_spare_names(secrets, sv_release_decoy_values_peek(desired, release));
		sv_secrets_spare_names(secrets, release->stored ? release->stored->defaults : NULL);
		for (size_t at = 0; at < release->stored_objects.count; at++)
			sv_secrets_spare_references(secrets,
						    release->stored_objects.all[at].object);
	}
}

struct sv_secrets *sv_desired_secrets_peek(const struct sv_desired *desired)
{
	struct sv_holdings *holdings = desired->holdings;
	if (holdings->secrets || !holdings->renderer->options.secrets)
		return holdings->secrets;
	sv_auto_pass pass = sv_pass_begin(holdings->renderer, desired->summary);
	pass.unproposed = holdings->target.unproposed;
	struct sv_secrets *secrets = holdings->secrets = sv_pass_source_secrets(&pass, NULL);
	for (size_t i = 0; i < desired->objects.count; i++)
		sv_secrets_add_object(secrets, desired->objects.all[i].object);
	for (size_t i = 0; i < desired->release_count; i++)
		add_release(secrets, desired, desired->releases[i]);
	spare_public_names(secrets, desired);
	return secrets;
}
