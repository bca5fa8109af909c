/* The verdict on a Karmada binding. FullyApplied is shown, and never relied on. */
#pragma once

#include "karmada/plane.h"
#include "report/finding.h"

struct sv_finding sv_binding_judge(const struct sv_binding_evidence *evidence);
