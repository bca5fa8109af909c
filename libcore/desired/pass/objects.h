/* Checks and hashes parsed objects, so that threads can share them. */
#pragma once

#include "desired/pass/pass.h"

#define SV_HELM_HOOK "helm.sh/hook"

struct sv_intake {
	size_t text_length; /* of what was parsed */
	bool helm;          /* Helm neither hashes objects nor drops their annotations */
	bool trial;         /* as in struct sv_made */
};

/* Yields a struct sv_objects, and takes over `objects`. Fails if one lacks part of its identity. */
bool sv_made_objects(struct sv_made *made, json_t *objects, struct sv_intake intake,
		     struct sv_error *err);

/* "sha256:...", as the hash stamp has it. */
char *sv_object_hash(const json_t *object);

/* The first key of metadata.labels or .annotations whose value is not a string, or NULL. */
const char *sv_metadata_oddity_peek(const json_t *object, const char *map);
/* As Sveltos reads such a map: nulls become "", and any other non-string drops the whole map. */
void sv_metadata_coerce(json_t *object, const char *map, json_t *warnings);
