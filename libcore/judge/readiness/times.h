/* The times that an object gives away, in Unix seconds. Each is 0 when nothing shows it. */
#pragma once

#include "base/clock.h"
#include "doc/object.h"

int64_t sv_instant_of(const json_t *text);
#define sv_instant_at(root, ...) sv_instant_of(sv_at(root, __VA_ARGS__))
#define sv_created_at(object) sv_instant_at(object, "metadata", "creationTimestamp")

/* The earlier of those that are known. */
int64_t sv_first_known(int64_t left, int64_t right);

/* When the condition took its present value. */
int64_t sv_condition_since(const json_t *condition);
/* The last write to its spec, other than the one that created it. */
int64_t sv_edited_at(const json_t *object);
/* Whether a write to its scale subresource, which the server does not date, may be the last. */
bool sv_may_have_been_scaled(const json_t *object);
/* The last change of its status. */
int64_t sv_status_written_at(const json_t *object);
