#include "judge/readiness/times.h"

#include "base/text.h"
#include "doc/managed_fields.h"

int64_t sv_instant_of(const json_t *text)
{
	return sv_later(sv_time_of(sv_json_text_peek(text)), 0);
}

int64_t sv_first_known(int64_t left, int64_t right)
{
	return left && (!right || left < right) ? left : right;
}

int64_t sv_condition_since(const json_t *condition)
{
	int64_t changed = sv_instant_at(condition, "lastTransitionTime");
	return changed ? changed : sv_instant_at(condition, "lastUpdateTime");
}

int64_t sv_edited_at(const json_t *object)
{
	int64_t written = sv_object_writes(object).spec;
	bool edited = written > sv_created_at(object) ||
		      sv_integer_at(object, "metadata", "generation") > 1;
	return edited ? written : 0;
}

bool sv_may_have_been_scaled(const json_t *object)
{
	struct sv_writes writes = sv_object_writes(object);
	sv_json_each(entry, sv_at(object, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (sv_equal(writer.subresource, "scale") && !*writer.time)
			return writes.status >= writes.spec;
	}
	return false;
}

int64_t sv_status_written_at(const json_t *object)
{
	return sv_object_writes(object).status;
}
