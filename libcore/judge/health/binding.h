/* The verdict on a Karmada binding. FullyApplied is shown, and never relied on. */
#pragma once

#include "karmada/plane.h"

/* The report's item. */
json_t *sv_binding_judge(const struct sv_binding_evidence *evidence);
