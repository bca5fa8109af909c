/* The library's structs, from documents that a test writes. */
#pragma once

#include "options/options.h"
#include "report/finding.h"

/* Sets the request's command, and fails the test if it is refused. */
struct sv_options options_of(const char *command, json_t *request);

/* From an item of a report by `command`, which it borrows. */
struct sv_finding finding_of(const json_t *item, enum sv_command_id command);
struct sv_finding_list findings_of(const json_t *items, enum sv_command_id command);

/* A management cluster that holds nothing but some objects. */
struct loaded {
	struct sv_endpoint *endpoint;
	struct sv_management_cache *cache;
	struct sv_selection *selection;
	struct sv_fleet *fleet;
};

#define auto_loaded sv_auto(unload) struct loaded

/* Both are YAML or JSON text. */
struct loaded load_fleet(const char *objects, const char *request, enum sv_extent extent);
void unload(struct loaded *loaded);
