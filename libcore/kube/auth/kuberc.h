/* The one part of kubectl's preferences that concerns us: which credential plugins may run. */
#pragma once

#include "base/error.h"

/*
 * Reads $KUBERC, or else ~/.kube/kuberc. A refusal is SV_NO_ACCESS, and so is a file whose policy
 * cannot be made out.
 */
bool sv_kuberc_check_plugin(const char *command, struct sv_error *err);
