/* The kinds whose replicas or dependencies Karmada leaves to a script or webhook. */
#pragma once

#include "doc/object.h"

#define SV_INTERPRETER_API "config.karmada.io/v1alpha1"

enum sv_interpretation {
	SV_INTERPRETS_REPLICAS,
	SV_INTERPRETS_DEPENDENCIES,
};

/*
 * `configured` has the ResourceInterpreterCustomizations and ...WebhookConfigurations. NULL means
 * that they could not be read; any custom kind may then have an interpreter.
 */
bool sv_kind_is_interpreted(const json_t *configured, struct sv_ref ref,
			    enum sv_interpretation what);
/* Whether a rule of this interpreter webhook has the kind, and one of the operations. */
bool sv_webhook_interprets(const json_t *webhook, struct sv_ref ref, const char *const *operations);
