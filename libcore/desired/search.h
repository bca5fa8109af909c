/*
 * The values to search for in text that no render explains: live values, other programs' messages
 * and stored Helm manifests. They are one profile's own, so that another's Secret masks nothing.
 */
#pragma once

#include "desired/pass/wanted.h"

/*
 * The values of the summary's Secrets, of the Secrets among its wanted objects, and those that its
 * releases were given, in the stored revision and now.
 */
struct sv_secrets *sv_desired_secrets_peek(const struct sv_desired *desired);

/*
 * Whether a Secret that feeds its templates, values or patches is gone, has an empty value or may
 * have been written since the last deploy. A place that is public now may then have held a secret.
 */
bool sv_desired_may_have_lost_secrets(const struct sv_desired *desired);
/* Whether a name or key is a word of those Secrets' values, or holds one of the values. */
bool sv_desired_secrets_spell(const struct sv_desired *desired, const char *name);
