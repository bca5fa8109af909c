/* Objects whose kind has a rule in the config file, which replaces what is built in. */
#pragma once

#include "commands/health/subject.h"

/* NULL when the kind has none. */
const struct sv_health_rule *sv_subject_rule_peek(const struct sv_subject *subject,
						  struct sv_ref ref);
/*
 * As sv_rule_judge(); `why` is yet to be scrubbed. A rule that cannot be run makes the subject
 * Unknown, with a gap, and gives SV_HEALTHY so that the object is not blamed as well.
 */
enum sv_verdict sv_subject_apply_rule(struct sv_subject *subject, const struct sv_health_rule *rule,
				      const json_t *object, struct sv_buffer *why);
