/* The verdict on a Karmada binding. FullyApplied is shown, and never relied on. */
#pragma once

#include "judge/binding/target.h"

struct sv_finding sv_binding_judge(struct sv_binding_context *context,
				   const struct sv_binding_evidence *evidence);
