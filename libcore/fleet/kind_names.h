/* The ways in which people spell a kind on kubectl's command line. */
#pragma once

#include <stdbool.h>

/*
 * Whether `word` (deploy, Deployments, deployment.apps, deployments.v1.apps) means this kind. An
 * empty `api_version` stands for any.
 */
bool sv_kind_is_named(const char *word, const char *api_version, const char *kind);
