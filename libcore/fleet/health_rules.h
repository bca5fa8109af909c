/* The config file's rules for the health of whole kinds. Threads may share them. */
#pragma once

#include "cel/cel.h"
#include "doc/object.h"
#include "fleet/config.h"

/* A rule's CEL conditions, in the order in which they are tried. */
enum sv_rule_condition {
	SV_RULE_UNHEALTHY,
	SV_RULE_PROGRESSING,
	SV_RULE_HEALTHY,
	SV_RULE_CONDITIONS,
};

/* Either a script, or at least SV_RULE_HEALTHY. */
struct sv_health_rule {
	char *group; /* NULL for any */
	char *kind;
	char *script;
	struct sv_cel *conditions[SV_RULE_CONDITIONS];
	struct sv_cel *message;
};

struct sv_health_rules {
	struct sv_health_rule *all;
	size_t count;
};

/* The CEL variables: the object, and then these members of it, as Flux's rules name them. */
#define SV_RULE_VARIABLES "resource", "apiVersion", "kind", "metadata", "spec", "status", "data"

const char *sv_rule_condition_name_peek(enum sv_rule_condition condition);

/* Clear the rules either way. */
bool sv_health_rules_load(struct sv_health_rules *rules, const struct sv_config *config,
			  struct sv_error *err);
void sv_health_rules_clear(struct sv_health_rules *rules);
/* The one for the object's kind, or NULL. */
const struct sv_health_rule *sv_health_rule_peek(const struct sv_health_rules *rules,
						 struct sv_ref ref);
