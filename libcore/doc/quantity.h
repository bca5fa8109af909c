/* Kubernetes resource quantities. */
#pragma once

#include "doc/json.h"

/*
 * Whether both are quantities, as strings or numbers, of one value: "1000m" and 1, "3072Mi" and
 * "3Gi". The caller decides whether the field holds a quantity at all.
 */
bool sv_quantity_equal(const json_t *left, const json_t *right);
/* Whether both are positive quantities, and the left is the smaller. */
bool sv_quantity_less(const json_t *left, const json_t *right);
