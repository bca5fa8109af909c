/* Bindings that have the same causes, told as one. */
#pragma once

#include "print/output.h"

bool cli_binding_is_karmada(const json_t *item);
/* What the user wrote: a profile, a Karmada template or a ClusterHealthCheck. */
char *cli_binding_subject(const json_t *item);
/* A Karmada binding's condition: "True", "False" or "-". */
const char *cli_binding_fact_peek(const json_t *item, const char *key);
/* "2/3" */
char *cli_binding_healthy_targets(const json_t *item);

/* `items` have one verdict, which is not Healthy. */
void cli_print_binding_folds(struct cli_out *out, const json_t *items);
void cli_print_healthy_bindings(struct cli_out *out, const json_t *items);
