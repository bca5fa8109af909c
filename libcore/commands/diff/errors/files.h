/* What is wrong with the proposed objects themselves, whatever cluster they reach. */
#pragma once

#include "commands/diff/errors/audit.h"

void sv_errors_of_files(struct sv_audit audit);
