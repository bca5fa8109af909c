#include "report/accept.h"

#include <strings.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/document.h"
#include "doc/json_text.h"
#include "doc/masking/secrets.h"
#include "report/accept_subject.h"

#define ACCEPT_API "kubectl-sveltos/v1"
#define DAY_SECONDS 86400

/* The entries whose objects have one name. */
struct namesakes {
	struct sv_accept_subject *all;
	size_t count;
};

struct sv_accepted {
	json_t *entries;
	struct sv_map by_name;
	int64_t now;
};

static bool has_verdict(const json_t *entry, const char *verdict)
{
	return strcasecmp(sv_text_at(entry, "verdict"), verdict) == 0;
}

/* A date lasts through its last second, in UTC. */
static bool parse_expiry(const char *text, int64_t *end)
{
	sv_auto_free char *midnight = sv_format("%sT00:00:00Z", text);
	if (!sv_time_parse(midnight, end))
		return sv_time_parse(text, end);
	*end += DAY_SECONDS;
	return true;
}

static bool check_keys(const json_t *map, const char *what, const char *required,
		       const char *optional, struct sv_error *err)
{
	if (!json_is_object(map))
		return sv_fail(err, SV_INVALID, "%s must be a map with %s", what, required);
	json_auto_t *known = sv_json_split(required, ',');
	sv_json_each(key, known) {
		const json_t *value = sv_at(map, sv_json_text_peek(key));
		if (!json_is_object(value) && !*sv_json_text_peek(value))
			return sv_fail(err, SV_INVALID, "%s needs %s, as text", what,
				       sv_json_text_peek(key));
	}
	json_auto_t *others = sv_json_split(optional, ',');
	json_array_extend(known, others);
	sv_json_each_member(key, value, map) {
		if (!sv_json_has_text(known, key))
			return sv_fail(err, SV_INVALID,
				       "%s has an unknown key \"%s\"; it takes %s, %s", what, key,
				       required, optional);
	}
	return true;
}

static bool check_entry(const json_t *entry, struct sv_error *err)
{
	if (!check_keys(entry, "it", "cluster, object, verdict, reason, expires",
			"clusterType, profile, feature, fields", err) ||
	    !check_keys(sv_at(entry, "object"), "its object", "kind, name", "namespace, apiVersion",
			err))
		return false;
	int64_t end = 0;
	if (!parse_expiry(sv_text_at(entry, "expires"), &end))
		return sv_fail(err, SV_INVALID, "expires \"%s\" is not a date; write YYYY-MM-DD",
			       sv_text_at(entry, "expires"));
	const json_t *fields = sv_at(entry, "fields");
	if (has_verdict(entry, "Modified") && !json_array_size(fields))
		return sv_fail(
			err, SV_INVALID,
			"it needs the list of fields that are accepted, as -o yaml shows them");
	sv_json_each(field, fields) {
		if (!check_keys(field, "a field", "path", "change, wanted, live, manager, time",
				err))
			return false;
		/* Every value looks alike behind the mask; only the time of writing can change. */
		if (sv_equal(sv_text_at(field, "live"), SV_MASK) && !sv_at(field, "time"))
			return sv_fail(
				err, SV_INVALID,
				"field %s is masked: add its time, or leave out live to accept "
				"any value",
				sv_text_at(field, "path"));
	}
	return true;
}

static bool add_entry(struct sv_accepted *accepted, json_t *entry, struct sv_error *err)
{
	json_array_append(accepted->entries, entry);
	const char *name = sv_text_at(entry, "object", "name");
	struct namesakes *namesakes = sv_map_get_peek(&accepted->by_name, name);
	if (!namesakes) {
		namesakes = sv_alloc(1, sizeof(*namesakes));
		sv_map_put(&accepted->by_name, name, namesakes);
	}
	return sv_accept_subject_read(SV_APPEND(namesakes->all, namesakes->count), entry, err);
}

static bool add_document(struct sv_accepted *accepted, const json_t *document, struct sv_error *err)
{
	const json_t *findings = sv_at(document, "findings");
	if (!json_is_array(findings) && !json_is_null(findings))
		return sv_fail(err, SV_INVALID, "expected a map with a list under \"findings\"");
	const char *version = sv_or(sv_text_at(document, "apiVersion"), ACCEPT_API);
	if (!sv_equal(version, ACCEPT_API))
		return sv_fail(err, SV_INVALID,
			       "apiVersion is \"%s\", but this release reads " ACCEPT_API, version);
	for (size_t i = 0; i < json_array_size(findings); i++) {
		json_t *entry = json_array_get(findings, i);
		if (!check_entry(entry, err) || !add_entry(accepted, entry, err))
			return sv_fail_within(err, "entry %zu of findings", i + 1);
	}
	return true;
}

struct sv_accepted *sv_accepted_new(const json_t *documents, int64_t now, struct sv_error *err)
{
	struct sv_accepted *accepted = sv_alloc(1, sizeof(*accepted));
	*accepted = (struct sv_accepted){json_array(), .now = now};
	bool valid = true;
	sv_json_each(document, documents)
		valid = valid && add_document(accepted, document, err);
	if (valid)
		return accepted;
	sv_accepted_free(accepted);
	return NULL;
}

struct sv_accepted *sv_accepted_load(const char *path, int64_t now, struct sv_error *err)
{
	json_auto_t *documents = sv_document_read(path, SV_DOCUMENT_SETTINGS, NULL, err);
	struct sv_accepted *accepted = documents ? sv_accepted_new(documents, now, err) : NULL;
	if (documents && !accepted)
		sv_error_wrap(err, "%s", path);
	return accepted;
}

static void namesakes_free(void *value)
{
	struct namesakes *namesakes = value;
	for (size_t i = 0; i < namesakes->count; i++)
		sv_accept_subject_clear(&namesakes->all[i]);
	free(namesakes->all);
	free(namesakes);
}

void sv_accepted_free(struct sv_accepted *accepted)
{
	if (!accepted)
		return;
	sv_map_clear(&accepted->by_name, namesakes_free);
	json_decref(accepted->entries);
	free(accepted);
}

static bool agrees(const json_t *entry, const json_t *item, const char *key)
{
	return !sv_at(entry, key) || sv_json_equal(sv_at(entry, key), sv_at(item, key));
}

static char *mismatch(const char *what, const json_t *found, const json_t *accepted)
{
	sv_auto_free char *now = found ? sv_json_dump(found, SV_JSON_PLAIN) : sv_copy("absent");
	sv_auto_free char *then = sv_json_dump(accepted, SV_JSON_PLAIN);
	return sv_format("%s is %s, not %s", what, now, then);
}

/* Why the entry does not cover one of an item's fields, or NULL. */
static char *field_difference(const json_t *entry, const json_t *field)
{
	const char *path = sv_text_at(field, "path");
	const json_t *known = sv_json_find_peek(sv_at(entry, "fields"), "path", path);
	if (!known)
		return sv_format("%s is not listed", path);
	sv_json_each_member(key, value, known) {
		if (agrees(known, field, key))
			continue;
		sv_auto_free char *what = sv_format("%s of %s", key, path);
		return mismatch(what, sv_at(field, key), value);
	}
	return NULL;
}

/* The first thing about the finding that the entry does not cover, or NULL. */
static char *difference(const json_t *entry, const struct sv_finding *finding)
{
	json_auto_t *verdict = json_string(sv_verdict_name_peek(finding->verdict));
	if (!has_verdict(entry, json_string_value(verdict)))
		return mismatch("verdict", verdict, sv_at(entry, "verdict"));
	sv_json_each(field, sv_at(finding->details, "fields")) {
		char *change = field_difference(entry, field);
		if (change)
			return change;
	}
	return NULL;
}

static bool is_current(const struct sv_accepted *accepted, const json_t *entry)
{
	int64_t end = 0;
	return parse_expiry(sv_text_at(entry, "expires"), &end) && accepted->now < end;
}

/* Why an entry that is about the finding does not accept it, or NULL. */
static char *objection(const struct sv_accepted *accepted, const json_t *entry,
		       const struct sv_finding *finding)
{
	const char *reason = sv_text_at(entry, "reason");
	if (!sv_empty(finding->place.object.namespace) &&
	    !*sv_text_at(entry, "object", "namespace"))
		return sv_copy("it is not accepted, since its entry has no namespace");
	if (!is_current(accepted, entry))
		return sv_format("it was accepted until %s (%s)", sv_text_at(entry, "expires"),
				 reason);
	sv_auto_free char *change = difference(entry, finding);
	return change ? sv_format("it has changed since it was accepted (%s): %s", reason, change)
		      : NULL;
}

static const struct namesakes *namesakes_of(const struct sv_accepted *accepted,
					    struct sv_place place)
{
	static const struct namesakes none = {0};
	const struct namesakes *found =
		accepted ? sv_map_get_peek(&accepted->by_name, place.object.name) : NULL;
	return found ? found : &none;
}

/* Lists the fields that stay accepted when a further edit makes the object a finding again. */
static void mark_accepted_fields(const json_t *entry, json_t *item)
{
	sv_json_each(field, sv_at(item, "fields")) {
		sv_auto_free char *change = field_difference(entry, field);
		if (!change)
			sv_json_add_unique(sv_json_ensure_array_peek(item, "acceptedPaths"),
					   sv_text_at(field, "path"));
	}
}

void sv_accepted_apply(const struct sv_accepted *accepted, struct sv_finding *finding)
{
	const struct namesakes *namesakes = namesakes_of(accepted, finding->place);
	sv_auto_free char *note = NULL;
	for (size_t i = 0; i < namesakes->count; i++) {
		const struct sv_accept_subject *subject = &namesakes->all[i];
		if (!sv_accept_subject_names(subject, finding->place) ||
		    !sv_accept_subject_has_owner(subject, finding->place))
			continue;
		free(note);
		note = objection(accepted, subject->entry, finding);
		if (note && is_current(accepted, subject->entry))
			mark_accepted_fields(subject->entry, finding->details);
		if (note)
			continue;
		json_object_del(finding->details, "acceptedPaths");
		json_object_set_new(finding->details, "accepted",
				    json_pack("{s:s, s:s}", "reason",
					      sv_text_at(subject->entry, "reason"), "expires",
					      sv_text_at(subject->entry, "expires")));
		finding->accepted = true;
		return;
	}
	if (note)
		sv_details_note(finding->details, "%s", note);
}

bool sv_accepted_protects(const struct sv_accepted *accepted, struct sv_place place)
{
	const struct namesakes *namesakes = namesakes_of(accepted, place);
	for (size_t i = 0; i < namesakes->count; i++) {
		if (sv_accept_subject_names(&namesakes->all[i], place) &&
		    is_current(accepted, namesakes->all[i].entry))
			return true;
	}
	return false;
}
