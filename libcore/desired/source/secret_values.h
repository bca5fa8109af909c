/* Which parts of a Secret's content are worth searching for, and which only name things. */
#pragma once

#include "desired/files/tree.h"
#include "doc/masking/secrets.h"

/* Whether the values under a key of a manifest are names, such as labels and references. */
bool sv_key_only_names(const char *key);

/* All of an object but its identity and the values under such keys. */
void sv_secrets_add_manifest(struct sv_secrets *secrets, const json_t *object);
/* All that a Secret's decoded data can turn into, whatever it is used for. */
void sv_secrets_add_data(struct sv_secrets *secrets, const struct sv_tree *data);
/* Whether a key of Helm values, such as "dbPassword", says that its value is a credential. */
bool sv_value_key_is_secret(const char *key);
/* The same, allowing for a value that is only the name of a Secret. */
bool sv_value_is_password(const char *key, const json_t *value);
/* The Helm values of which that is true. */
void sv_secrets_add_passwords(struct sv_secrets *secrets, const json_t *values);
/* The digests in a tree's strings, less those of images. A chart may have made them of a Secret. */
json_t *sv_digests_in(const json_t *values);
/* sv_secrets_spare_names() for the names, labels and images of an object that has no decoy. */
void sv_secrets_spare_references(struct sv_secrets *secrets, const json_t *object);
