/* A pod's containers. */
#pragma once

#include "doc/object.h"

/* Whether the container's trouble is told by the log of its previous run, not the present one. */
bool sv_container_has_crashed(const json_t *pod, const char *name);
