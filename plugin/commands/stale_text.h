/* What `stale` and `prune` show alike. */
#pragma once

#include "cli/command.h"

/* Groups the items by cluster and namespace, with clusters that have the same ones folded. */
void cli_print_leftovers(struct cli_out *out, const json_t *items,
			 void (*print)(struct cli_out *out, const json_t *item));
/* "Deployment web  Orphaned, 3d old, from ClusterProfile/web (ConfigMap addons/web)" */
void cli_print_leftover_heading(struct cli_out *out, const json_t *item);
