#include "commands/health/rules.h"

#include "base/clock.h"
#include "base/text.h"
#include "judge/health/rule.h"
#include "report/quote.h"
#include "scan/checks.h"

#define WITHHELD "its rule's message may quote the Secret; --show-secrets shows it"

const struct sv_health_rule *sv_subject_rule_peek(const struct sv_subject *subject,
						  struct sv_ref ref)
{
	return sv_health_rule_peek(&subject->job->scan->run->health_rules, ref);
}

enum sv_verdict sv_subject_apply_rule(struct sv_subject *subject, const struct sv_health_rule *rule,
				      const json_t *object, struct sv_buffer *why)
{
	const struct sv_scan *scan = subject->job->scan;
	bool secret = !scan->options.show_secrets && sv_kind_holds_secrets(sv_object_kind(object));
	sv_auto_error err = {0};
	sv_auto_buffer said = {0};
	int64_t began = sv_monotonic_ms();
	enum sv_verdict verdict = sv_scripts_have_time(subject->script_ms, &err)
					  ? sv_rule_judge(rule, object, &said, &err)
					  : SV_UNKNOWN;
	subject->script_ms += sv_monotonic_ms() - began;
	if (!err.code) {
		if (verdict != SV_HEALTHY)
			sv_buffer_add(why, secret ? WITHHELD : sv_buffer_peek(&said));
		return verdict;
	}
	sv_auto_free char *shown = sv_summary_scrub(scan->renderer, subject->summary, object,
						    secret ? WITHHELD : err.text);
	sv_error_set(&err, err.code, "the config file's rule for %s cannot be run: %s", rule->kind,
		     shown);
	sv_auto_free char *what = sv_format("its objects of kind %s", sv_object_kind(object));
	sv_subject_unread(subject, what, &err);
	return SV_HEALTHY;
}
