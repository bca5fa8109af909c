#include "report/findings.h"

#include "base/text.h"
#include "doc/json_text.h"

/* Details are kept as text, which is a tenth of the size of their tree. */
struct sv_packed_finding {
	struct sv_finding finding;
	char *details;
	size_t arrival;
};

static json_t *ensure_peek(json_t **object)
{
	if (!*object)
		*object = json_object();
	return *object;
}

static void remarks_clear(struct sv_remarks *remarks)
{
	for (size_t i = 0; i < remarks->count; i++) {
		sv_place_clear(&remarks->all[i].place);
		free(remarks->all[i].message);
	}
	free(remarks->all);
	json_decref(remarks->seen);
}

void sv_findings_clear(struct sv_findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		sv_place_clear(&findings->packed[i].finding.place);
		free(findings->packed[i].details);
	}
	free(findings->packed);
	remarks_clear(&findings->gaps);
	remarks_clear(&findings->notes);
	json_decref(findings->examined);
	json_decref(findings->counters);
	json_decref(findings->extras);
	json_decref(findings->limits);
	*findings = (struct sv_findings){0};
}

static void append(struct sv_findings *findings, struct sv_packed_finding packed)
{
	packed.arrival = findings->count;
	*SV_APPEND(findings->packed, findings->count) = packed;
}

void sv_findings_add(struct sv_findings *findings, struct sv_finding finding)
{
	json_auto_t *details = finding.details;
	finding.details = NULL;
	finding.place = sv_place_copy(finding.place);
	append(findings, (struct sv_packed_finding){finding, sv_json_dump(details, SV_JSON_PLAIN)});
}

static void add_remark(struct sv_remarks *remarks, struct sv_place place, enum sv_code reason,
		       enum sv_topic topic, const char *message)
{
	json_auto_t *keys = sv_place_to_json(place);
	sv_json_set_text(keys, "message", message);
	sv_auto_free char *key = sv_json_dump(keys, SV_JSON_PLAIN);
	if (json_object_get(remarks->seen, key))
		return;
	json_object_set_new(ensure_peek(&remarks->seen), key, json_true());
	*SV_APPEND(remarks->all, remarks->count) =
		(struct sv_remark){sv_place_copy(place), reason, sv_copy(message), topic};
}

void sv_findings_gap(struct sv_findings *findings, struct sv_place place,
		     const struct sv_error *err)
{
	add_remark(&findings->gaps, place, sv_code_as_reason(err->code), SV_TOPIC_NONE,
		   sv_or(err->text, "failed"));
}

void sv_findings_gap_format(struct sv_findings *findings, struct sv_place place, enum sv_code code,
			    const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	add_remark(&findings->gaps, place, sv_code_as_reason(code), SV_TOPIC_NONE, message);
}

void sv_findings_note(struct sv_findings *findings, struct sv_place place, const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	add_remark(&findings->notes, place, SV_OK, SV_TOPIC_NONE, message);
}

void sv_findings_topic_note(struct sv_findings *findings, struct sv_place place,
			    enum sv_topic topic, const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	add_remark(&findings->notes, place, SV_OK, topic, message);
}

static json_t *limits_peek(struct sv_findings *findings)
{
	if (!findings->limits)
		findings->limits = json_array();
	return findings->limits;
}

void sv_findings_limit(struct sv_findings *findings, const char *flag, const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	json_t *limit = json_pack("{ss}", "flag", flag);
	sv_json_set_text(limit, "message", message);
	json_array_append_new(limits_peek(findings), limit);
}

void sv_findings_examined(struct sv_findings *findings, struct sv_place place)
{
	sv_auto_free char *key = sv_format("%s/%s", sv_or(place.cluster_type, ""), place.cluster);
	json_object_set_new_nocheck(ensure_peek(&findings->examined), key, json_true());
}

void sv_findings_count(struct sv_findings *findings, const char *key, json_int_t amount)
{
	json_t *counters = ensure_peek(&findings->counters);
	json_object_set_new(counters, key, json_integer(sv_integer_at(counters, key) + amount));
}

void sv_findings_set(struct sv_findings *findings, const char *key, json_t *value)
{
	json_object_set_new(ensure_peek(&findings->extras), key, value);
}

void sv_findings_adopt_gap(struct sv_findings *findings, const struct sv_remark *gap)
{
	add_remark(&findings->gaps, gap->place, gap->reason, SV_TOPIC_NONE, gap->message);
}

static void copy_remarks(struct sv_remarks *to, const struct sv_remarks *from)
{
	for (size_t i = 0; i < from->count; i++)
		add_remark(to, from->all[i].place, from->all[i].reason, from->all[i].topic,
			   from->all[i].message);
}

void sv_findings_adopt_remarks(struct sv_findings *findings, const struct sv_findings *from)
{
	copy_remarks(&findings->gaps, &from->gaps);
	copy_remarks(&findings->notes, &from->notes);
	json_object_update(ensure_peek(&findings->examined), from->examined);
}

void sv_findings_merge(struct sv_findings *findings, struct sv_findings *from)
{
	for (size_t i = 0; i < from->count; i++)
		append(findings, from->packed[i]);
	from->count = 0;
	sv_json_each_member(key, amount, from->counters)
		sv_findings_count(findings, key, json_integer_value(amount));
	json_object_update(ensure_peek(&findings->extras), from->extras);
	json_array_extend(limits_peek(findings), from->limits);
	findings->unmet |= from->unmet;
	sv_findings_adopt_remarks(findings, from);
	sv_findings_clear(from);
}

void sv_findings_replace(struct sv_findings *findings, struct sv_findings *from)
{
	struct sv_findings former = {findings->packed, findings->count, findings->gaps};
	sv_findings_clear(&former);
	findings->packed = NULL;
	findings->count = 0;
	findings->gaps = (struct sv_remarks){0};
	sv_findings_merge(findings, from);
}

static int compare_findings(const void *left, const void *right)
{
	const struct sv_packed_finding *a = left, *b = right;
	int order = sv_place_compare(&a->finding.place, &b->finding.place, SV_WHOLE_PLACE);
	return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static int compare_remarks(const void *left, const void *right)
{
	const struct sv_remark *a = left, *b = right;
	int order = sv_place_compare(&a->place, &b->place, SV_WHOLE_PLACE);
	return order ? order : strcmp(a->message, b->message);
}

void sv_findings_sort(struct sv_findings *findings)
{
	if (findings->count)
		qsort(findings->packed, findings->count, sizeof(*findings->packed),
		      compare_findings);
	if (findings->gaps.count)
		qsort(findings->gaps.all, findings->gaps.count, sizeof(struct sv_remark),
		      compare_remarks);
	if (findings->notes.count)
		qsort(findings->notes.all, findings->notes.count, sizeof(struct sv_remark),
		      compare_remarks);
}

struct sv_finding sv_findings_get(const struct sv_findings *findings, size_t index)
{
	sv_auto_error ignored = {0}; /* we wrote this text ourselves */
	const char *text = findings->packed[index].details;
	struct sv_finding finding = findings->packed[index].finding;
	finding.details = sv_json_parse_own(text, strlen(text), &ignored);
	return finding;
}

void sv_findings_set_details(struct sv_findings *findings, size_t index, const json_t *details)
{
	free(findings->packed[index].details);
	findings->packed[index].details = sv_json_dump(details, SV_JSON_PLAIN);
}

struct sv_finding_list sv_findings_list(struct sv_findings *findings)
{
	sv_findings_sort(findings);
	struct sv_finding_list list = {sv_alloc(findings->count, sizeof(*list.all)),
				       findings->count};
	for (size_t i = 0; i < list.count; i++)
		list.all[i] = sv_findings_get(findings, i);
	return list;
}

json_t *sv_remarks_to_json(const struct sv_remarks *remarks)
{
	static const char *const topics[] = {[SV_TOPIC_NONE] = "",
					     [SV_TOPIC_HAND_EDIT] = "HandEdit",
					     [SV_TOPIC_SETTING] = "Setting",
					     [SV_TOPIC_CONTENTS] = "Contents",
					     [SV_TOPIC_HOLD] = "Hold"};
	json_t *list = json_array();
	for (size_t i = 0; i < remarks->count; i++) {
		const struct sv_remark *remark = &remarks->all[i];
		json_t *entry = sv_place_to_json(remark->place);
		sv_json_set_text(entry, "reason",
				 remark->reason ? sv_code_reason_peek(remark->reason) : "");
		sv_json_set_text(entry, "topic", topics[remark->topic]);
		sv_json_set_text(entry, "message", remark->message);
		json_array_append_new(list, entry);
	}
	return list;
}
