#include "report/findings.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/object.h"

/* Items wait as text, which is a tenth of the size of their trees. */
struct entry {
	char *order;
	char *text;
	size_t arrival;
};

struct sv_report {
	struct entry *entries;
	size_t count;
	json_t *gaps;  /* by sort key */
	json_t *notes; /* likewise */
	json_t *examined;
	json_t *counters;
	json_t *extras;
};

struct sv_report *sv_report_new(void)
{
	struct sv_report *report = sv_alloc(1, sizeof(*report));
	report->gaps = json_object();
	report->notes = json_object();
	report->examined = json_object();
	report->counters = json_object();
	report->extras = json_object();
	return report;
}

void sv_report_free(struct sv_report *report)
{
	if (!report)
		return;
	for (size_t i = 0; i < report->count; i++) {
		free(report->entries[i].order);
		free(report->entries[i].text);
	}
	free(report->entries);
	json_decref(report->gaps);
	json_decref(report->notes);
	json_decref(report->examined);
	json_decref(report->counters);
	json_decref(report->extras);
	free(report);
}

/* \1 sorts before every character of a name, so "a" comes before "a-b". */
static char *order_of(const json_t *entry, const char *last)
{
	struct sv_ref ref = sv_ref_from_json(sv_at(entry, "object"));
	return sv_format("%s\1%s\1%s\1%s\1%s\1%s\1%s\1%s\1%s", sv_text_at(entry, "cluster"),
			 sv_text_at(entry, "clusterType"), sv_text_at(entry, "profile"),
			 sv_text_at(entry, "feature"), ref.kind, ref.namespace, ref.name,
			 ref.api_version, last);
}

static void append(struct sv_report *report, struct entry entry)
{
	entry.arrival = report->count;
	*SV_APPEND(report->entries, report->count) = entry;
}

void sv_report_add(struct sv_report *report, json_t *item)
{
	append(report, (struct entry){order_of(item, sv_text_at(item, "deploymentType")),
				      sv_json_dump(item, SV_JSON_PLAIN)});
	json_decref(item);
}

static void remark(json_t *remarks, json_t *place, const char *message)
{
	sv_json_set_text(place, "message", message);
	sv_auto_free char *key = order_of(place, sv_text_at(place, "message"));
	json_object_set_new_nocheck(remarks, key, place);
}

void sv_report_gap(struct sv_report *report, json_t *place, const struct sv_error *err)
{
	sv_json_set_text(place, "reason", sv_code_reason_peek(err->code));
	remark(report->gaps, place, sv_or(err->text, "failed"));
}

void sv_report_note(struct sv_report *report, json_t *place, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	sv_auto_free char *message = sv_vformat(format, arguments);
	va_end(arguments);
	remark(report->notes, place, message);
}

void sv_report_examined(struct sv_report *report, const char *type, const char *cluster)
{
	sv_auto_free char *key = sv_format("%s/%s", type, cluster);
	json_object_set_new_nocheck(report->examined, key, json_true());
}

void sv_report_count(struct sv_report *report, const char *key, json_int_t amount)
{
	json_object_set_new(report->counters, key,
			    json_integer(sv_integer_at(report->counters, key) + amount));
}

void sv_report_set(struct sv_report *report, const char *key, json_t *value)
{
	json_object_set_new(report->extras, key, value);
}

static void move_members(json_t *to, json_t *from)
{
	json_object_update(to, from);
	json_object_clear(from);
}

void sv_report_merge(struct sv_report *report, struct sv_report *from)
{
	for (size_t i = 0; i < from->count; i++)
		append(report, from->entries[i]);
	from->count = 0;
	sv_json_each_member(key, amount, from->counters)
		sv_report_count(report, key, json_integer_value(amount));
	json_object_clear(from->counters);
	move_members(report->gaps, from->gaps);
	move_members(report->notes, from->notes);
	move_members(report->examined, from->examined);
	move_members(report->extras, from->extras);
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left;
	const struct entry *b = right;
	int order = strcmp(a->order, b->order);
	return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void sv_report_sort(struct sv_report *report)
{
	if (report->count)
		qsort(report->entries, report->count, sizeof(*report->entries), compare_entries);
}

size_t sv_report_gap_count(const struct sv_report *report)
{
	return json_object_size(report->gaps);
}

size_t sv_report_size(const struct sv_report *report)
{
	return report->count;
}

json_t *sv_report_item(const struct sv_report *report, size_t index)
{
	sv_auto_error ignored = {0}; /* we wrote this text ourselves */
	const char *text = report->entries[index].text;
	return sv_json_parse_own(text, strlen(text), &ignored);
}

static json_t *in_order(const json_t *remarks)
{
	json_t *sorted = json_array();
	json_auto_t *keys = sv_json_sorted_keys(remarks);
	sv_json_each(key, keys)
		json_array_append_new(sorted,
				      json_deep_copy(sv_at(remarks, sv_json_text_peek(key))));
	return sorted;
}

json_t *sv_report_frame(const struct sv_report *report)
{
	json_t *summary =
		json_pack("{s:I}", "clusters", (json_int_t)json_object_size(report->examined));
	json_object_update_new(summary, json_deep_copy(report->counters));
	json_t *frame = json_deep_copy(report->extras);
	json_object_set_new(frame, "gaps", in_order(report->gaps));
	json_object_set_new(frame, "notes", in_order(report->notes));
	json_object_set_new(frame, "summary", summary);
	return frame;
}
