#include "base/text.h"
#include "run/command.h"

extern const struct sv_command sv_command_clusters;
extern const struct sv_command sv_command_diff __attribute__((weak));
extern const struct sv_command sv_command_drift __attribute__((weak));
extern const struct sv_command sv_command_health __attribute__((weak));
extern const struct sv_command sv_command_inventory __attribute__((weak));
extern const struct sv_command sv_command_names;
extern const struct sv_command sv_command_prune __attribute__((weak));
extern const struct sv_command sv_command_reconcile __attribute__((weak));
extern const struct sv_command sv_command_render __attribute__((weak));
extern const struct sv_command sv_command_snapshot __attribute__((weak));
extern const struct sv_command sv_command_stale __attribute__((weak));

static const struct sv_command *const commands[] = {
	&sv_command_clusters,  &sv_command_diff,     &sv_command_drift, &sv_command_health,
	&sv_command_inventory, &sv_command_names,    &sv_command_prune, &sv_command_reconcile,
	&sv_command_render,    &sv_command_snapshot, &sv_command_stale,
};

const struct sv_command *sv_command_find_peek(const char *name)
{
	for (size_t i = 0; i < SV_COUNT(commands); i++) {
		if (commands[i] && sv_equal(commands[i]->name, name))
			return commands[i];
	}
	return NULL;
}
