/* The commands, as the library and the plugin both know them. */
#pragma once

#include <stdbool.h>

/* Bits, so that a flag or a verdict can belong to several. */
enum sv_command_id {
	SV_DRIFT = 1 << 0,
	SV_DIFF = 1 << 1,
	SV_STALE = 1 << 2,
	SV_HEALTH = 1 << 3,
	SV_RECONCILE = 1 << 4,
	SV_PRUNE = 1 << 5,
	SV_RENDER = 1 << 6,
	SV_INVENTORY = 1 << 7,
	SV_CLUSTERS = 1 << 8,
	SV_SNAPSHOT = 1 << 9,
	SV_NAMES = 1 << 10, /* for shell completion */
	SV_BROWSE = 1 << 11,
	SV_SHOW_VERSION = 1 << 12,

	SV_JUDGES = SV_DRIFT | SV_DIFF | SV_STALE | SV_HEALTH,
	SV_WRITERS = SV_RECONCILE | SV_PRUNE,
	SV_TAKE_OBJECTS = SV_JUDGES | SV_WRITERS | SV_RENDER | SV_INVENTORY,
	SV_TAKE_PROFILES = SV_TAKE_OBJECTS | SV_CLUSTERS | SV_BROWSE,
	SV_TAKE_CLUSTERS = SV_TAKE_PROFILES | SV_SNAPSHOT,
	SV_TAKE_FILES = SV_DIFF | SV_RENDER | SV_HEALTH,
	SV_TAKE_SOURCES = SV_TAKE_CLUSTERS & ~SV_CLUSTERS,
	SV_CONNECT = SV_TAKE_CLUSTERS | SV_NAMES | SV_SHOW_VERSION,
	SV_EVERY_COMMAND = SV_CONNECT,
};

struct sv_command {
	enum sv_command_id id;
	const char *name;
	const char *report_kind; /* NULL for a command that only the plugin has */
	const char *verdict_key; /* what its report calls an item's verdict; NULL if it has none */
	const char *arguments;   /* their usage; NULL if it takes none */
};

extern const struct sv_command sv_command_drift, sv_command_diff, sv_command_stale,
	sv_command_health, sv_command_reconcile, sv_command_prune, sv_command_render,
	sv_command_inventory, sv_command_clusters, sv_command_snapshot, sv_command_names,
	sv_command_browse, sv_command_version;

/* Among those that the library runs. */
const struct sv_command *sv_command_find_peek(const char *name);
