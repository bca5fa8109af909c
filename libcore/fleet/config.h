/* The config file. Its sections are read by those who use them. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_config {
	char *path;
	json_t *documents; /* NULL when there is no file */
};

#define sv_auto_config sv_auto(sv_config_clear) struct sv_config

/* `given` is --config, or NULL. */
bool sv_config_read(struct sv_config *config, const char *given, struct sv_error *err);
void sv_config_clear(struct sv_config *config);

struct sv_config_section {
	const char *name;
	const char *const *keys; /* that an entry may have, each with a text */
	const char *expected;    /* those keys in words */
	bool (*add)(void *context, const char *path, const json_t *entry, struct sv_error *err);
};

/* Calls `add` for each entry of the section. An error gains the file and the entry's number. */
bool sv_config_each(const struct sv_config *config, const struct sv_config_section *section,
		    void *context, struct sv_error *err);
