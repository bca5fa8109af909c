#include "options/commands.h"

#include "base/text.h"

#define OBJECTS "[KIND/NAME...]"

const struct sv_command sv_command_drift = {SV_DRIFT, "drift", "DriftReport", "verdict", OBJECTS};
const struct sv_command sv_command_diff = {SV_DIFF, "diff", "DiffReport", "action", OBJECTS};
const struct sv_command sv_command_stale = {SV_STALE, "stale", "StaleReport", "verdict", OBJECTS};
const struct sv_command sv_command_health = {SV_HEALTH, "health", "HealthReport", "verdict",
					     OBJECTS};
const struct sv_command sv_command_reconcile = {SV_RECONCILE, "reconcile", "ReconcileReport",
						"action", OBJECTS};
const struct sv_command sv_command_prune = {SV_PRUNE, "prune", "PruneReport", "action", OBJECTS};
const struct sv_command sv_command_render = {SV_RENDER, "render", "RenderReport", NULL, OBJECTS};
const struct sv_command sv_command_inventory = {SV_INVENTORY, "inventory", "InventoryReport", NULL,
						OBJECTS};
const struct sv_command sv_command_clusters = {SV_CLUSTERS, "clusters", "ClustersReport",
					       "verdict"};
const struct sv_command sv_command_snapshot = {SV_SNAPSHOT, "snapshot", "SnapshotReport", "verdict",
					       "DIR"};
const struct sv_command sv_command_names = {SV_NAMES, "names", "NamesReport", NULL,
					    "clusters|profiles"};
const struct sv_command sv_command_browse = {SV_BROWSE, "browse"};
const struct sv_command sv_command_version = {SV_SHOW_VERSION, "version", "VersionReport"};

const struct sv_command *sv_command_find_peek(const char *name)
{
	static const struct sv_command *const commands[] = {
		&sv_command_drift,    &sv_command_diff,      &sv_command_stale,
		&sv_command_health,   &sv_command_reconcile, &sv_command_prune,
		&sv_command_render,   &sv_command_inventory, &sv_command_clusters,
		&sv_command_snapshot, &sv_command_names,     &sv_command_version,
	};
	for (size_t i = 0; i < SV_COUNT(commands); i++)
		if (sv_equal(commands[i]->name, name))
			return commands[i];
	return NULL;
}
