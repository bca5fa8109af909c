/* Secrets inside other things: a Work's manifests, a source's YAML, a bundle's text. */
#pragma once

#include "doc/masking/secrets.h"

/* Registers the values of every Secret in a tree, or in manifests that its strings hold. */
void sv_embedded_register(struct sv_secrets *secrets, const json_t *value);

/* Whether this part of a tree is a Secret with values, and no mere reference to one. */
bool sv_embedded_is_secret(const json_t *value);

enum sv_embedding {
	SV_EMBEDS_NOTHING,
	SV_EMBEDS_MASKED,    /* `*masked` is the text with its Secrets masked and the rest intact */
	SV_EMBEDS_ENTANGLED, /* a Secret is in a template or in broken YAML */
};

enum sv_embedding sv_embedded_mask(const char *text, char **masked);
