#include "report/finding.h"

#include "base/text.h"
#include "fleet/identity.h"

void sv_finding_clear(struct sv_finding *finding)
{
	json_decref(finding->details);
}

struct sv_finding sv_finding_share(const struct sv_finding *finding)
{
	json_incref(finding->details);
	return *finding;
}

void sv_details_note(json_t *details, const char *format, ...)
{
	sv_auto_free char *note = SV_FORMATTED(format);
	sv_json_add_unique(sv_json_ensure_array_peek(details, "notes"), note);
}

void sv_finding_settle(struct sv_finding *change, enum sv_verdict verdict, const char *format, ...)
{
	sv_auto_free char *outcome = SV_FORMATTED(format);
	change->verdict = verdict;
	json_object_del(change->details, "outcome");
	sv_json_set_text(change->details, "outcome", outcome);
}

const char *sv_finding_verdict_peek(const struct sv_finding *finding)
{
	return finding->gap ? sv_code_reason_peek(finding->gap)
			    : sv_verdict_name_peek(finding->verdict);
}

char *sv_finding_key(const struct sv_finding *finding)
{
	return sv_located_key(finding->place.object, finding->place.local);
}

json_t *sv_finding_to_json(const struct sv_finding *finding, const char *verdict_key)
{
	json_t *item = sv_place_to_json(finding->place);
	sv_json_set_text(item, verdict_key, sv_finding_verdict_peek(finding));
	sv_json_set_text(item, "also", sv_verdict_name_peek(finding->also));
	json_object_update(item, finding->details);
	return item;
}

void sv_finding_list_clear(struct sv_finding_list *list)
{
	sv_each_finding(finding, *list)
		sv_finding_clear(finding);
	free(list->all);
}

struct sv_finding_list sv_finding_list_at_peek(struct sv_finding_list list, struct sv_place place,
					       enum sv_depth depth)
{
	size_t first = 0;
	size_t count =
		sv_places_find(list.all, list.count, sizeof(*list.all), place, depth, &first);
	return (struct sv_finding_list){count ? list.all + first : NULL, count};
}
