#include "report/accept.h"

#include <strings.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/document.h"
#include "doc/json_text.h"
#include "doc/masking/secrets.h"
#include "report/accept_causes.h"

#define ACCEPT_API "kubectl-sveltos/v1"
#define DAY_SECONDS 86400

/* The entries whose objects have one name; without an object, whose profiles have. */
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

static bool check_object(const json_t *entry, struct sv_error *err)
{
	return check_keys(sv_at(entry, "object"), "its object", "kind, name",
			  "namespace, apiVersion", err);
}

static bool check_health_keys(const json_t *entry, struct sv_error *err)
{
	if (!check_keys(entry, "it", "verdict, reason, expires",
			"cluster, clusterType, profile, feature, object, cause, message, fields",
			err))
		return false;
	/* A key that narrows the entry must not be lost to its type. */
	sv_json_each_member(key, value, entry)
		if (!sv_one_of(key, "object", "fields") && !json_is_string(value) &&
		    !json_is_null(value))
			return sv_fail(err, SV_INVALID, "its %s must be text; put it in quotes",
				       key);
	if (json_array_size(sv_at(entry, "fields")))
		return sv_fail(err, SV_INVALID,
			       "fields are for drift; narrow it with cause or message instead");
	bool has_profile = *sv_text_at(entry, "profile");
	if (has_profile && !*sv_text_at(entry, "cluster"))
		return sv_fail(err, SV_INVALID, "it needs cluster, as text; \"*\" stands for all");
	if (!sv_json_is_zero(sv_at(entry, "object")))
		return check_object(entry, err);
	return (has_profile && *sv_text_at(entry, "cause")) ||
	       sv_fail(err, SV_INVALID,
		       "it needs object, or else profile and cause, which is a cause's reason as "
		       "-o "
		       "yaml shows it");
}

static bool check_object_keys(const json_t *entry, struct sv_error *err)
{
	return check_keys(entry, "it", "cluster, object, verdict, reason, expires",
			  "clusterType, profile, feature, fields", err) &&
	       check_object(entry, err);
}

static bool check_entry(const json_t *entry, struct sv_error *err)
{
	if (!(sv_accept_is_for_health(entry) ? check_health_keys : check_object_keys)(entry, err))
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

static const char *last_part_peek(const char *profile)
{
	const char *slash = strrchr(profile, '/');
	return slash ? slash + 1 : profile;
}

static bool add_entry(struct sv_accepted *accepted, json_t *entry, struct sv_error *err)
{
	json_array_append(accepted->entries, entry);
	const char *name = sv_or(sv_text_at(entry, "object", "name"),
				 last_part_peek(sv_text_at(entry, "profile")));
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

static int64_t end_of(const json_t *entry)
{
	int64_t end = 0;
	parse_expiry(sv_text_at(entry, "expires"), &end);
	return end;
}

static bool is_current(const struct sv_accepted *accepted, const json_t *entry)
{
	return accepted->now < end_of(entry);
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

static const struct namesakes *namesakes_of(const struct sv_accepted *accepted, const char *name)
{
	static const struct namesakes none = {0};
	const struct namesakes *found = accepted ? sv_map_get_peek(&accepted->by_name, name) : NULL;
	return found ? found : &none;
}

static void mark_accepted(const json_t *entry, struct sv_finding *finding)
{
	json_object_set_new(finding->details, "accepted",
			    json_pack("{s:s, s:s}", "reason", sv_text_at(entry, "reason"),
				      "expires", sv_text_at(entry, "expires")));
	finding->accepted = true;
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
	const struct namesakes *namesakes = namesakes_of(accepted, finding->place.object.name);
	sv_auto_free char *note = NULL;
	for (size_t i = 0; i < namesakes->count; i++) {
		const struct sv_accept_subject *subject = &namesakes->all[i];
		if (sv_accept_is_for_health(subject->entry) ||
		    !sv_accept_subject_names(subject, finding->place) ||
		    !sv_accept_subject_has_owner(subject, finding->place))
			continue;
		free(note);
		note = objection(accepted, subject->entry, finding);
		if (note && is_current(accepted, subject->entry))
			mark_accepted_fields(subject->entry, finding->details);
		if (note)
			continue;
		json_object_del(finding->details, "acceptedPaths");
		mark_accepted(subject->entry, finding);
		return;
	}
	if (note)
		sv_details_note(finding->details, "%s", note);
}

/* What the entries make of one binding. */
struct coverage {
	bool *covered;          /* by the index of the cause */
	const json_t *soonest;  /* of the entries that cover a cause, the first to expire */
	const json_t *expired;  /* one that would cover a cause */
	const json_t *outgrown; /* one that is about the binding, and fits no cause */
};

static void try_entry(const struct sv_accepted *accepted, const struct sv_accept_subject *subject,
		      const struct sv_finding *binding, struct coverage *coverage)
{
	const json_t *entry = subject->entry;
	const json_t *causes = sv_at(binding->details, "causes");
	if (!is_current(accepted, entry)) {
		sv_auto_free bool *ignored = sv_alloc(json_array_size(causes) + 1, sizeof(bool));
		if (sv_accept_cover(subject, binding, ignored))
			coverage->expired = entry;
	} else if (!sv_accept_cover(subject, binding, coverage->covered)) {
		sv_json_each(cause, causes)
			if (sv_accept_concerns(subject, binding, cause))
				coverage->outgrown = entry;
	} else if (!coverage->soonest || end_of(entry) < end_of(coverage->soonest)) {
		coverage->soonest = entry;
	}
}

/* The names under which an entry about the binding can be filed. */
static json_t *names_of(const struct sv_finding *binding)
{
	json_t *names = json_array();
	sv_json_add_unique(names, binding->place.object.name);
	sv_json_add_unique(names, last_part_peek(sv_or(binding->place.profile, "")));
	sv_json_add_unique(names, sv_text_at(binding->details, "template", "name"));
	sv_json_each(cause, sv_at(binding->details, "causes"))
		sv_json_add_unique(names, sv_text_at(cause, "object", "name"));
	return names;
}

static void explain_refusal(const struct coverage *coverage, json_t *item)
{
	if (coverage->expired)
		sv_details_note(item, "it was accepted until %s (%s)",
				sv_text_at(coverage->expired, "expires"),
				sv_text_at(coverage->expired, "reason"));
	else if (coverage->soonest)
		sv_details_note(item, "only some of its causes are accepted (%s)",
				sv_text_at(coverage->soonest, "reason"));
	else if (coverage->outgrown)
		sv_details_note(item, "it has changed since it was accepted (%s)",
				sv_text_at(coverage->outgrown, "reason"));
}

void sv_accepted_apply_to_binding(const struct sv_accepted *accepted, const char *fail_on,
				  struct sv_finding *binding)
{
	const json_t *causes = sv_at(binding->details, "causes");
	sv_auto_free bool *covered = sv_alloc(json_array_size(causes) + 1, sizeof(bool));
	struct coverage coverage = {covered};
	json_auto_t *names = names_of(binding);
	sv_json_each(name, names) {
		const struct namesakes *namesakes = namesakes_of(accepted, sv_json_text_peek(name));
		for (size_t i = 0; i < namesakes->count; i++)
			if (sv_accept_is_for_health(namesakes->all[i].entry))
				try_entry(accepted, &namesakes->all[i], binding, &coverage);
	}
	bool whole = coverage.soonest;
	for (size_t i = 0; i < json_array_size(causes); i++) {
		json_t *cause = json_array_get(causes, i);
		if (covered[i])
			json_object_set_new(cause, "accepted", json_true());
		else if (sv_finding_fails(fail_on, sv_text_at(cause, "verdict")) ||
			 sv_json_equal(sv_at(cause, "message"), sv_at(binding->details, "message")))
			whole = false;
	}
	if (whole)
		mark_accepted(coverage.soonest, binding);
	else
		explain_refusal(&coverage, binding->details);
}

bool sv_accepted_protects(const struct sv_accepted *accepted, struct sv_place place)
{
	const struct namesakes *namesakes = namesakes_of(accepted, place.object.name);
	for (size_t i = 0; i < namesakes->count; i++) {
		if (sv_accept_subject_names(&namesakes->all[i], place) &&
		    is_current(accepted, namesakes->all[i].entry))
			return true;
	}
	return false;
}
