/* Who holds an object or a release, by the message with which Sveltos refuses it to another. */
#pragma once

#include "fleet/fleet.h"

/* The id of the first holding profile that the message names, or NULL when it is no conflict. */
char *sv_conflict_holder(const struct sv_cluster *cluster, const char *message);
/* The message with each holder's id in place of its summary, which differs by cluster. */
char *sv_conflict_naming_profiles(const struct sv_cluster *cluster, const char *message);
