/*
 * Takes the secrets out of a snapshot's members, as sv_recorder_member() gives them. An object that
 * would mean something else without them keeps only its metadata, so reading it is a gap.
 */
#pragma once

#include "report/redact/masking.h"

/* Every member must be studied before any is redacted: a secret of one may turn up in another. */
void sv_redact_study(const struct sv_masking *masking, const json_t *member);
/* Returns how many objects it reduced to their metadata. */
size_t sv_redact_member(const struct sv_masking *masking, json_t *member);
