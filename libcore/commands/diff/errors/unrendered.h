/* What is surely wrong with sources that no cluster renders as yet. */
#pragma once

#include "commands/diff/errors/audit.h"

/* Comes after all clusters, unready ones too. */
void sv_errors_of_unrendered(struct sv_audit audit);
