/*
 * kubeconfig files, by the rules of client-go's clientcmd. A config is {clusters, users, contexts}
 * as objects by name, and current-context. A selection is {cluster, user, namespace}.
 */
#pragma once

#include "base/error.h"
#include "doc/json.h"

#define SV_KUBECONFIG_LIMIT ((size_t)64 << 20)

/* Relative paths are taken from beside `file`, unless it is NULL. */
json_t *sv_kubeconfig_parse(const char *text, size_t length, const char *file,
			    struct sv_error *err);
/* `file` alone if it is given; else the files of $KUBECONFIG merged; else ~/.kube/config. */
json_t *sv_kubeconfig_load(const char *file, struct sv_error *err);

/* What kubectl's flags, which may be NULL, pick and override. It may lack a server. */
json_t *sv_kubeconfig_select(const json_t *config, const json_t *flags, struct sv_error *err);
/* Refuses settings that contradict each other. */
bool sv_kubeconfig_check(const json_t *selection, struct sv_error *err);
/* The first setting that would run a program, read a local file or use a proxy; or NULL. */
const char *sv_kubeconfig_local_setting_peek(const json_t *selection);
