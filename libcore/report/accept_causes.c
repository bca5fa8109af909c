#include "report/accept_causes.h"

#include <strings.h>

#include "base/text.h"
#include "options/reasons.h"

#define NAME_BYTES SV_ALPHANUMERIC "-_"

bool sv_accept_is_for_health(const json_t *entry)
{
	for (enum sv_verdict verdict = SV_FAILED; verdict > SV_HEALTHY; verdict--)
		if (strcasecmp(sv_text_at(entry, "verdict"), sv_verdict_name_peek(verdict)) == 0)
			return true;
	return false;
}

/* An entry with no namespace would accept a namesake that breaks later. */
static bool names_object(const struct sv_accept_subject *subject, struct sv_ref ref)
{
	return sv_accept_subject_names_object(subject, ref) &&
	       (*subject->object.namespace || sv_empty(ref.namespace));
}

bool sv_accept_concerns(const struct sv_accept_subject *subject, const struct sv_finding *binding,
			const json_t *cause)
{
	struct sv_place place = binding->place;
	place.cluster = sv_or(sv_text_at(cause, "cluster"), place.cluster);
	place.feature = sv_text_at(cause, "feature");
	return (!*subject->object.name || names_object(subject, place.object) ||
		names_object(subject, sv_ref_from_json(sv_at(binding->details, "template"))) ||
		names_object(subject, sv_ref_from_json(sv_at(cause, "object")))) &&
	       sv_accept_subject_names_cluster(subject, place) &&
	       sv_accept_subject_has_owner(subject, place);
}

static bool agrees(const char *accepted, const char *found)
{
	return !*accepted || strcasecmp(accepted, found) == 0;
}

static bool fits(const struct sv_accept_subject *subject, const struct sv_finding *binding,
		 const json_t *cause)
{
	const json_t *entry = subject->entry;
	return agrees(sv_text_at(entry, "verdict"), sv_text_at(cause, "verdict")) &&
	       agrees(sv_text_at(entry, "cause"), sv_text_at(cause, "reason")) &&
	       sv_contains(sv_text_at(cause, "message"), sv_text_at(entry, "message")) &&
	       sv_accept_concerns(subject, binding, cause);
}

/* As Sveltos quotes a failed check: "resource Deployment shop/web is not healthy". */
static bool mentions(const char *message, const json_t *reference)
{
	sv_auto_free char *name = sv_ref_describe(sv_ref_from_json(reference));
	for (const char *at = message; (at = strstr(at, name)); at++)
		if (!strspn(at + strlen(name), NAME_BYTES))
			return true;
	return false;
}

/* A dead cluster cannot be read. A dead workload fails its check, and that the deploy. */
static bool follows_from(const json_t *accepted, const json_t *cause)
{
	const json_t *object = sv_at(cause, "object");
	if (sv_reason_has(sv_text_at(accepted, "reason"), SV_CLUSTER_DEAD))
		return !sv_at(accepted, "cluster") &&
		       sv_reason_has(sv_text_at(cause, "reason"), SV_READ_FAILED);
	if (sv_equal(sv_text_at(accepted, "reason"), "DeployFailed"))
		return object && sv_contains(sv_text_at(accepted, "message"), "health check") &&
		       mentions(sv_text_at(accepted, "message"), object);
	return object && sv_json_equal(object, sv_at(accepted, "object")) &&
	       sv_equal(sv_text_at(cause, "reason"), "CheckFailed") !=
		       sv_equal(sv_text_at(accepted, "reason"), "CheckFailed");
}

/* The same in another member of a Karmada binding, or again on the same object. */
static bool repeats(const json_t *accepted, const json_t *cause)
{
	const json_t *object = sv_at(cause, "object");
	return sv_json_equal(sv_at(cause, "reason"), sv_at(accepted, "reason")) &&
	       ((sv_at(cause, "cluster") && sv_at(accepted, "cluster")) ||
		(object && sv_json_equal(object, sv_at(accepted, "object"))));
}

bool sv_accept_cover(const struct sv_accept_subject *subject, const struct sv_finding *binding,
		     bool *covered)
{
	const json_t *causes = sv_at(binding->details, "causes");
	const json_t *first = NULL;
	for (size_t i = 0; !first && i < json_array_size(causes); i++)
		if (fits(subject, binding, json_array_get(causes, i)))
			first = json_array_get(causes, i);
	for (size_t i = 0; first && i < json_array_size(causes); i++) {
		const json_t *cause = json_array_get(causes, i);
		covered[i] |= cause == first || follows_from(first, cause) ||
			      (repeats(first, cause) && fits(subject, binding, cause));
	}
	return first;
}
