/* Credential plugins, by the client.authentication.k8s.io protocol. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "doc/json.h"

/*
 * Checks a user's `exec` entry and adds what running it depends on, so that equal plans give equal
 * credentials. `authority` is the cluster's CA in PEM, or "". An untrusted plugin gets no terminal.
 */
json_t *sv_exec_plan(const json_t *exec, const json_t *cluster, const char *authority, bool trusted,
		     struct sv_error *err);
/* The `status` of the plugin's ExecCredential. */
json_t *sv_exec_run(const json_t *plan, const atomic_bool *cancelled, struct sv_error *err);
