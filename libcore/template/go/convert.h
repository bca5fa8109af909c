/* Between Go values and JSON trees. */
#pragma once

#include "template/go/value.h"

/* Borrows `json` for as long as `go` lives. Integers are int64. */
struct sv_value sv_value_view(struct sv_go *go, const json_t *json);

/* A copy in which every number is a float64, as json.Unmarshal makes it. */
struct sv_value sv_value_unmarshal(struct sv_go *go, const json_t *json);
/*
 * A tree whose release is deferred, with keys in json.Marshal's order and strings that need not be
 * UTF-8. NULL, with `go->cause` set, for a value that JSON cannot hold.
 */
json_t *sv_value_marshal(struct sv_go *go, struct sv_value value);
