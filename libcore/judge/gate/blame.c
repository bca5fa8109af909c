#include "judge/gate/blame.h"

#include "base/text.h"
#include "doc/pointer.h"
#include "fleet/identity.h"

bool sv_problem_is_fault(const struct sv_problem *problem)
{
	return problem->error.code == SV_RENDER_FAILED || problem->error.code == SV_SOURCE_MISSING;
}

/* An edit elsewhere moves a failure to another line, column or item. */
static char *without_positions(const char *text)
{
	struct sv_buffer rest = {0};
	for (const char *at = text; *at; at++) {
		sv_buffer_add_char(&rest, *at);
		if (strchr(": [", *at))
			at += strspn(at + 1, SV_DIGITS);
	}
	return sv_buffer_take(&rest);
}

bool sv_problem_is_old(const struct sv_problem *problem, const struct sv_desired *former)
{
	sv_auto_free char *failure = without_positions(problem->error.text);
	for (size_t i = 0; former && i < former->problem_count; i++) {
		sv_auto_free char *other = without_positions(former->problems[i].error.text);
		if (sv_equal(failure, other))
			return true;
	}
	return false;
}

bool sv_object_makes_secret(const json_t *object, struct sv_ref secret)
{
	struct sv_ref maker = sv_ref_of(object);
	const char *named = sv_or(sv_text_at(object, "spec", "secretName"),
				  sv_text_at(object, "spec", "target", "name"));
	bool makes_secrets = sv_contains(maker.kind, "Secret") && !sv_equal(maker.kind, "Secret");
	return sv_equal(secret.namespace, maker.namespace) &&
	       sv_equal(secret.name, sv_or(named, makes_secrets ? maker.name : ""));
}

bool sv_problem_awaits(const struct sv_problem *problem, const json_t *object)
{
	struct sv_ref missing = sv_ref_from_json(problem->culprit.source);
	struct sv_ref maker = sv_ref_of(object);
	if (problem->error.code != SV_SOURCE_MISSING || !sv_equal(missing.kind, "Secret") ||
	    !sv_equal(missing.namespace, maker.namespace))
		return false;
	if (sv_object_is_cluster(object))
		return sv_starts(missing.name, maker.name) && sv_ends(missing.name, "-kubeconfig");
	return sv_object_makes_secret(object, missing);
}

bool sv_problem_may_pass(const struct sv_problem *problem, const struct sv_plan *plan)
{
	const struct sv_wanted_release *release = problem->release;
	for (size_t i = 0; release && release->recipe && i < plan->count; i++) {
		const struct sv_step *step = plan->steps[i];
		if (step->action == SV_WOULD_CREATE &&
		    (sv_is_crd(sv_step_ref(step)) ||
		     (release->lost_secret && sv_object_is(step->name, "", "Secret"))))
			return true;
	}
	return false;
}

json_int_t sv_line_named_in(const char *text)
{
	/* The lines of what a template or script put out are in no file. */
	if (sv_contains(text, "once rendered"))
		return 0;
	for (const char *at = text; *at; at++) {
		size_t lead = sv_starts(at, "line ") ? strlen("line ") : *at == ':';
		if (lead && strspn(at + lead, SV_DIGITS))
			return strtoll(at + lead, NULL, 10);
	}
	return 0;
}

static bool point_to_name(struct sv_buffer *pointer, const json_t *value, const char *name)
{
	size_t length = pointer->length;
	for (size_t i = 0; i < json_array_size(value); i++) {
		sv_pointer_add_index(pointer, i);
		if (point_to_name(pointer, json_array_get(value, i), name))
			return true;
		sv_buffer_set_length(pointer, length);
	}
	sv_json_each_member(key, member, value) {
		sv_pointer_add(pointer, key);
		if (sv_equal(key, "name") ? sv_equal(json_string_value(member), name)
					  : point_to_name(pointer, member, name))
			return true;
		sv_buffer_set_length(pointer, length);
	}
	return false;
}

char *sv_problem_pointer(const struct sv_problem *problem, const struct sv_desired *desired,
			 const json_t *former_spec)
{
	const json_t *spec = desired->summary->spec;
	sv_auto_buffer pointer = {0};
	sv_buffer_add(&pointer, "/spec");
	if (problem->error.code == SV_SOURCE_MISSING &&
	    point_to_name(&pointer, spec, sv_text_at(problem->culprit.source, "name")))
		return sv_buffer_take(&pointer);
	const struct sv_origin *origin = problem->culprit.origin;
	const char *entries = sv_feature_entries_key_peek(desired->feature);
	if (origin && !sv_json_has(sv_at(former_spec, entries),
				   json_array_get(sv_at(spec, entries), origin->position)))
		return sv_format("/spec/%s/%zu", entries, origin->position);
	for (const char *const *list =
		     SV_WORDS("patches", "patchesFrom", "templateResourceRefs", "driftExclusions");
	     *list; list++)
		for (size_t i = 0; i < json_array_size(sv_at(spec, *list)); i++)
			if (!sv_json_has(sv_at(former_spec, *list),
					 json_array_get(sv_at(spec, *list), i)))
				return sv_format("/spec/%s/%zu", *list, i);
	return NULL;
}

struct sv_finding sv_local_error(struct sv_place place, const char *message)
{
	return (struct sv_finding){
		place, SV_WOULD_FAIL,
		json_pack("{ss so}", "basis", "local", "message", sv_json_string(message))};
}

struct sv_finding sv_management_error(struct sv_ref ref, const char *message)
{
	struct sv_place place = SV_MANAGEMENT;
	place.object = ref;
	place.object.name = sv_or(ref.name, "(unnamed)");
	return sv_local_error(place, message);
}
