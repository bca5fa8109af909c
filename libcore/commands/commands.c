#include "options/commands.h"
#include "base/text.h"

extern const struct sv_command sv_command_clusters;
extern const struct sv_command sv_command_diff;
extern const struct sv_command sv_command_drift;
extern const struct sv_command sv_command_health;
extern const struct sv_command sv_command_inventory;
extern const struct sv_command sv_command_names;
extern const struct sv_command sv_command_prune;
extern const struct sv_command sv_command_reconcile;
extern const struct sv_command sv_command_render;
extern const struct sv_command sv_command_snapshot;
extern const struct sv_command sv_command_stale;

static const struct sv_command *const commands[] = {
	&sv_command_clusters,  &sv_command_diff,     &sv_command_drift, &sv_command_health,
	&sv_command_inventory, &sv_command_names,    &sv_command_prune, &sv_command_reconcile,
	&sv_command_render,    &sv_command_snapshot, &sv_command_stale,
};

const struct sv_command *sv_command_find_peek(const char *name)
{
	for (size_t i = 0; i < SV_COUNT(commands); i++) {
		if (sv_equal(commands[i]->name, name))
			return commands[i];
	}
	return NULL;
}
