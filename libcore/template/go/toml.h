/* TOML 1.1, as github.com/BurntSushi/toml 1.6 reads and writes it. */
#pragma once

#include "template/go/value.h"

/* The zones of a date, a time or both that were written without an offset. */
#define SV_TOML_LOCAL_DATE "date-local"
#define SV_TOML_LOCAL_TIME "time-local"
#define SV_TOML_LOCAL_BOTH "datetime-local"

/* False, with `go->cause` set, for a text that is not TOML. */
bool sv_toml_read(struct sv_go *go, struct sv_slice text, struct sv_value *map);
/* The text, or what Go says of a value that TOML cannot hold. */
struct sv_value sv_toml_write(struct sv_go *go, struct sv_value value);
