/* A profile's validateHealths, run now. Sveltos runs them only while it deploys. */
#include "base/clock.h"
#include "base/text.h"
#include "commands/health/subject.h"
#include "desired/pass/disguise.h"
#include "desired/source/usage.h"
#include "lua/script.h"
#include "report/quote.h"

/* The sandbox bounds one run; this bounds all of a summary's checks on all their objects. */
#define MAX_SCRIPT_SECONDS 30

struct check {
	struct sv_subject *subject;
	const json_t *spec;
	const char *name;
	const char *script; /* "" when there is none that can be run */
	char *methods;
	size_t seen;
	bool decided; /* one failure is enough, and one script that runs away */
};

static json_t *fail(struct check *check, const char *what, const char *why)
{
	json_t *cause = sv_health_cause_peek(&check->subject->health, SV_UNHEALTHY, "CheckFailed",
					     "health check %s fails%s%s: %s", check->name,
					     what ? " on " : "", sv_or(what, ""), why);
	sv_json_set_text(cause, "feature", sv_text_at(check->spec, "featureID"));
	check->decided = true;
	return cause;
}

static void give_up(struct check *check, const struct sv_error *err)
{
	sv_auto_free char *what = sv_format("health check %s", check->name);
	if (err->code == SV_UNSUPPORTED)
		sv_subject_unchecked(check->subject, what, err);
	else
		sv_subject_unread(check->subject, what, err);
	check->decided = true;
}

static json_t *run_script(const struct check *check, const json_t *object, struct sv_error *err)
{
	struct sv_subject *subject = check->subject;
	if (subject->script_ms / 1000 >= MAX_SCRIPT_SECONDS) {
		sv_error_set(err, SV_LIMIT,
			     "its health checks ran for over %d seconds; narrow them by namespace "
			     "or labelFilters",
			     MAX_SCRIPT_SECONDS);
		return NULL;
	}
	const struct sv_lua_script script = {check->name, check->script, check->methods};
	int64_t began = sv_monotonic_ms();
	json_t *result = sv_lua_check_health(&script, object, err);
	subject->script_ms += sv_monotonic_ms() - began;
	return result;
}

static char *complaint_in(const json_t *result, const struct sv_error *err)
{
	return sv_copy(result ? sv_or(sv_text_at(result, "message"), "not healthy") : err->text);
}

/* Of a Secret, a script may say only what it would say of a decoy too. */
static char *shown_complaint(const struct check *check, const json_t *object, const char *complaint)
{
	const struct sv_subject *subject = check->subject;
	if (subject->job->scan->options.show_secrets ||
	    !sv_kind_holds_secrets(sv_object_kind(object)))
		return sv_summary_scrub(subject->job->scan->renderer, subject->summary, object,
					complaint);
	json_auto_t *decoy = sv_disguise_object(object, SV_DISGUISE_PLAIN);
	sv_auto_error err = {0};
	json_auto_t *result = run_script(check, decoy, &err);
	sv_auto_free char *of_decoy = complaint_in(result, &err);
	return sv_copy(sv_equal(complaint, of_decoy)
			       ? complaint
			       : "its message may quote the Secret; --show-secrets shows it");
}

/* `object` is NULL for a check that has no kind. */
static void evaluate(void *context, json_t *object)
{
	struct check *check = context;
	check->seen++;
	if (check->decided || !*check->script)
		return;
	sv_auto_error err = {0};
	json_auto_t *result = run_script(check, object, &err);
	if (sv_true_at(result, "healthy"))
		return;
	if (!result && err.code != SV_RENDER_FAILED) {
		give_up(check, &err);
		return;
	}
	sv_auto_free char *what = object ? sv_ref_describe(sv_ref_of(object)) : NULL;
	sv_auto_free char *complaint = complaint_in(result, &err);
	sv_auto_free char *why = shown_complaint(check, object, complaint);
	json_t *cause = fail(check, what, why);
	if (object)
		json_object_set_new(cause, "object", sv_ref_to_json(sv_ref_of(object)));
}

static void leave_out(const struct check *check, const char *part)
{
	sv_auto_free char *what = sv_format("the %s of health check %s", part, check->name);
	sv_auto_error err = {0};
	sv_error_set(&err, SV_UNSUPPORTED,
		     "%s cannot be run from here; --allow-gaps=Unsupported accepts that", what);
	sv_subject_unchecked(check->subject, what, &err);
}

static void prepare(struct check *check)
{
	check->script = sv_text_at(check->spec, "script");
	if (json_array_size(sv_at(check->spec, "evaluateCEL")))
		leave_out(check, "CEL rules");
	if (sv_at(check->spec, "jobCheck"))
		leave_out(check, "Job");
	if (json_array_size(sv_at(check->spec, "metricQueries"))) {
		leave_out(check, "metric queries");
		check->script = "";
	}
	if (!*check->script)
		return;
	sv_auto_error err = {0};
	check->methods = sv_renderer_lua_methods(check->subject->job->scan->renderer,
						 check->subject->summary, &err);
	if (!check->methods)
		give_up(check, &err);
}

static char *label_selector(const json_t *filters)
{
	struct sv_buffer selector = {0};
	sv_json_each(filter, filters) {
		const char *operation = sv_text_at(filter, "operation");
		sv_buffer_format(&selector, "%s%s%s", selector.length ? "," : "",
				 sv_equal(operation, "DoesNotHave") ? "!" : "",
				 sv_text_at(filter, "key"));
		if (!sv_one_of(operation, "Has", "DoesNotHave"))
			sv_buffer_format(&selector, "%s%s",
					 sv_equal(operation, "Equal") ? "=" : "!=",
					 sv_text_at(filter, "value"));
	}
	return sv_buffer_take(&selector);
}

static void add_lists(struct sv_lists *lists, struct check *check)
{
	const json_t *spec = check->spec;
	sv_auto_free char *api_version =
		sv_api_version(sv_text_at(spec, "group"), sv_text_at(spec, "version"));
	sv_auto_free char *labels = label_selector(sv_at(spec, "labelFilters"));
	struct sv_list list = {
		api_version,     sv_text_at(spec, "kind"),         sv_text_at(spec, "namespace"),
		labels,          .metadata_only = !*check->script, .each = evaluate,
		.context = check};

	sv_auto_error err = {0};
	const json_t *scope = sv_api_namespaces_peek(check->subject->api);
	const struct sv_kind *kind =
		scope ? sv_api_kind_peek(check->subject->api, api_version, list.kind, &err) : NULL;
	sv_lists_add_scoped(lists, list,
			    kind && kind->namespaced && !*list.namespace ? scope : NULL);
}

static void conclude_list(const struct sv_list *list)
{
	struct check *check = list->context;
	if (list->error.code == SV_NOT_SERVED) {
		sv_health_note(&check->subject->health,
			       "health check %s passes only because the cluster has no kind %s",
			       check->name, list->kind);
		check->decided = true;
	} else if (list->error.code != SV_OK && !check->decided) {
		give_up(check, &list->error);
	}
}

/* Sveltos runs a check once its feature has been deployed, and otherwise never. */
static bool applies(const struct sv_subject *subject, const json_t *spec)
{
	enum sv_feature feature = sv_feature_from_name(sv_text_at(spec, "featureID"));
	return feature != SV_FEATURE_COUNT &&
	       sv_spec_entries_peek(subject->summary->spec, feature) &&
	       sv_feature_status_peek(subject->object, feature);
}

static void run_checks(struct sv_api *api, struct check *checks, size_t count)
{
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < count; i++) {
		prepare(&checks[i]);
		if (*sv_text_at(checks[i].spec, "kind"))
			add_lists(&lists, &checks[i]);
		else
			evaluate(&checks[i], NULL);
	}
	sv_api_list(api, lists.all, lists.count);
	for (size_t i = 0; i < lists.count; i++)
		conclude_list(&lists.all[i]);
	for (size_t i = 0; i < count; i++) {
		sv_auto_free char *why =
			sv_format("no %s matches", sv_text_at(checks[i].spec, "kind"));
		if (!checks[i].seen && !checks[i].decided)
			fail(&checks[i], NULL, why);
		free(checks[i].methods);
	}
}

static void run_batch(struct sv_subject *const *subjects, size_t count)
{
	sv_auto_free struct check *checks = NULL;
	size_t check_count = 0;
	for (size_t i = 0; i < count; i++) {
		sv_json_each(spec, sv_at(subjects[i]->summary->spec, "validateHealths")) {
			if (subjects[i]->api == subjects[0]->api && applies(subjects[i], spec))
				*SV_APPEND(checks, check_count) =
					(struct check){subjects[i], spec, sv_text_at(spec, "name")};
		}
	}
	run_checks(subjects[0]->api, checks, check_count);
}

void sv_health_of_checks(struct sv_subject *const *subjects, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (sv_subject_leads_batch(subjects, i))
			run_batch(subjects + i, count - i);
}
