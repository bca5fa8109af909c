#include "scan/checks.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/check_rules.h"
#include "desired/pass/disguise.h"
#include "doc/managed_fields.h"
#include "doc/selector.h"
#include "kube/lists.h"
#include "lua/script.h"
#include "report/quote.h"

/* The sandbox bounds one run; this bounds all of a summary's checks on all their objects. */
#define MAX_SCRIPT_SECONDS 30

static bool is_decided(const struct sv_check *check)
{
	return check->failure || check->error.code || check->kind_unserved;
}

bool sv_scripts_have_time(int64_t spent_ms, struct sv_error *err)
{
	return spent_ms / 1000 < MAX_SCRIPT_SECONDS ||
	       sv_fail(err, SV_LIMIT,
		       "its health checks ran for over %d seconds; narrow them by namespace or "
		       "labelFilters",
		       MAX_SCRIPT_SECONDS);
}

json_t *sv_check_judge(const char *name, const char *script, const json_t *rules,
		       const json_t *object, struct sv_error *err)
{
	json_t *result = sv_lua_check_health(&(struct sv_lua_script){name, script}, object, err);
	if (!sv_true_at(result, "healthy") || !object || !json_array_size(rules))
		return result;
	json_decref(result);
	result = sv_check_rules_run(rules, object, err);
	if (!result && err->code != SV_RENDER_FAILED)
		sv_error_wrap(err, "%s", name);
	return result;
}

static json_t *run_script(const struct sv_check *check, const json_t *object, struct sv_error *err)
{
	if (!sv_scripts_have_time(*check->script_ms, err))
		return NULL;
	int64_t began = sv_monotonic_ms();
	json_t *result = sv_check_judge(sv_text_at(check->spec, "name"), check->script,
					check->rules, object, err);
	*check->script_ms += sv_monotonic_ms() - began;
	return result;
}

static bool reads_content(const struct sv_check *check)
{
	return *check->script || json_array_size(check->rules);
}

static char *complaint_in(const json_t *result, const struct sv_error *err)
{
	return sv_copy(result ? sv_or(sv_text_at(result, "message"), "not healthy") : err->text);
}

static bool is_masked(const struct sv_check *check)
{
	return !check->scan->options.show_secrets;
}

/* Of a Secret, a script may say only what it would say of a decoy too. */
static char *shown_complaint(const struct sv_check *check, const json_t *object,
			     const char *complaint)
{
	if (!is_masked(check) || !sv_kind_holds_secrets(sv_object_kind(object)))
		return sv_summary_scrub(check->scan->renderer, check->summary, object, complaint);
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
	struct sv_check *check = context;
	check->seen++;
	if (is_decided(check) || !reads_content(check))
		return;
	sv_auto_error err = {0};
	json_auto_t *result = run_script(check, object, &err);
	if (sv_true_at(result, "healthy"))
		return;
	sv_auto_free char *complaint = complaint_in(result, &err);
	sv_auto_free char *why = shown_complaint(check, object, complaint);
	if (!result && err.code != SV_RENDER_FAILED) {
		sv_error_set(&check->error, err.code, "%s", why);
		return;
	}
	sv_auto_free char *what = object ? sv_ref_describe(sv_ref_of(object)) : NULL;
	check->failure = sv_format("fails%s%s: %s", what ? " on " : "", sv_or(what, ""), why);
	check->culprit = object ? sv_ref_to_json(sv_ref_of(object)) : NULL;
	check->culprit_written_at =
		sv_time_or(sv_object_written_at(object),
			   sv_time_of(sv_text_at(object, "metadata", "creationTimestamp")));
}

const char *sv_check_recorded_part_peek(const json_t *spec)
{
	if (json_is_object(sv_at(spec, "jobCheck")))
		return "Job";
	return json_array_size(sv_at(spec, "metricQueries")) ? "metric queries" : NULL;
}

static void prepare(struct sv_check *check)
{
	const char *recorded = sv_check_recorded_part_peek(check->spec);
	check->left_out = json_array();
	check->script = recorded ? "" : sv_text_at(check->spec, "script");
	check->rules = sv_at(check->spec, "evaluateCEL");
	if (recorded)
		sv_json_add_unique(check->left_out, recorded);
	/* Any object may hold a Secret's value, which passing or failing would spell out. */
	if (reads_content(check) && check->untrusted && is_masked(check)) {
		sv_json_add_unique(check->left_out,
				   *check->script ? "proposed script, without --show-secrets,"
						  : "proposed CEL rules, without --show-secrets,");
		check->script = "";
		check->rules = NULL;
	}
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

bool sv_check_selects(const json_t *spec, const json_t *object)
{
	struct sv_ref ref = sv_ref_of(object);
	if (!sv_equal(ref.kind, sv_text_at(spec, "kind")) ||
	    !sv_one_of(sv_text_at(spec, "namespace"), "", ref.namespace))
		return false;
	sv_auto_free char *api_version =
		sv_api_version(sv_text_at(spec, "group"), sv_text_at(spec, "version"));
	sv_auto_free char *labels = label_selector(sv_at(spec, "labelFilters"));
	sv_auto_error ignored = {0};
	sv_auto(sv_selector_freep) struct sv_selector *selector =
		sv_selector_parse(labels, &ignored);
	return sv_equal(ref.api_version, api_version) && selector &&
	       sv_selector_matches(selector, sv_at(object, "metadata", "labels"));
}

static void add_lists(struct sv_lists *lists, struct sv_api *api, struct sv_check *check)
{
	const json_t *spec = check->spec;
	sv_auto_free char *api_version =
		sv_api_version(sv_text_at(spec, "group"), sv_text_at(spec, "version"));
	sv_auto_free char *labels = label_selector(sv_at(spec, "labelFilters"));
	struct sv_list list = {api_version,
			       sv_text_at(spec, "kind"),
			       sv_text_at(spec, "namespace"),
			       labels,
			       .metadata_only = !reads_content(check),
			       .each = evaluate,
			       .context = check};

	sv_auto_error err = {0};
	const json_t *scope = sv_api_namespaces_peek(api);
	const struct sv_kind *kind =
		scope ? sv_api_kind_peek(api, api_version, list.kind, &err) : NULL;
	sv_lists_add_scoped(lists, list,
			    kind && kind->namespaced && !*list.namespace ? scope : NULL);
}

static void conclude_list(const struct sv_list *list)
{
	struct sv_check *check = list->context;
	if (list->error.code == SV_NOT_SERVED)
		check->kind_unserved = true;
	else if (list->error.code != SV_OK && !is_decided(check))
		sv_error_copy(&check->error, &list->error);
}

static void begin(struct sv_lists *lists, struct sv_api *api, struct sv_check *check)
{
	prepare(check);
	/* Sveltos looks at nothing else of a check that has a Job. */
	if (json_is_object(sv_at(check->spec, "jobCheck")))
		check->seen++;
	else if (*sv_text_at(check->spec, "kind"))
		add_lists(lists, api, check);
	else if (*sv_text_at(check->spec, "script"))
		evaluate(check, NULL);
	else
		check->failure = sv_copy("fails: it has neither a kind nor a script");
}

void sv_checks_run(struct sv_api *api, struct sv_check *checks, size_t count)
{
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < count; i++)
		begin(&lists, api, &checks[i]);
	sv_api_list(api, lists.all, lists.count);
	for (size_t i = 0; i < lists.count; i++)
		conclude_list(&lists.all[i]);
	for (size_t i = 0; i < count; i++)
		if (checks[i].needs_match && !checks[i].seen && !is_decided(&checks[i]))
			checks[i].failure = sv_format("fails: no %s matches",
						      sv_text_at(checks[i].spec, "kind"));
}

void sv_check_clear(struct sv_check *check)
{
	free(check->failure);
	json_decref(check->culprit);
	json_decref(check->left_out);
	sv_error_clear(&check->error);
}
