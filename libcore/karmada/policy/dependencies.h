/* What goes along with a template under propagateDeps. */
#pragma once

#include "doc/object.h"

/* The kinds, all of "v1", that built-in kinds depend on. */
#define SV_DEPENDENCY_KINDS "ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim"

/* Of a built-in kind, as {apiVersion, kind, namespace, name}. They need not exist. */
json_t *sv_dependencies_of(const json_t *template);
/* Those that Karmada last found, which may have a labelSelector in place of a name. Or NULL. */
json_t *sv_dependencies_recorded(const json_t *binding);
