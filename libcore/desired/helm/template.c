#include "desired/helm/template.h"

#include "base/clock.h"
#include "base/file.h"
#include "desired/helm/preamble.h"
#include "desired/helm/relay/relay.h"
#include "doc/json_text.h"
#include "template/go/semver.h"

#define OLDEST_MAJOR 3
#define OLDEST_MINOR 16
#define UNSERVED_KIND "helm template: unable to build kubernetes objects from release manifest"

/* A zone that is 400 days, an hour, a minute and a second ahead, so that any `now | date` moves. */
static const char far_zone[] = "TZif\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
			       "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0\4"
			       "\x02\x0f\x66\x4d\0\0FAR";

static bool make_program_version(const void *tools, struct sv_made *made, struct sv_error *err)
{
	sv_auto(sv_directory_discard) char *directory = sv_directory_temporary(err);
	json_auto_t *arguments = json_pack("[sss]", "helm", "version", "--template={{.Version}}");
	return directory &&
	       sv_made_text(made, sv_tools_run(*(struct sv_tools *const *)tools,
					       (struct sv_tool_call){arguments, directory}, err));
}

bool sv_helm_check_program(struct sv_pass *pass, uint64_t *major, struct sv_error *err)
{
	const char *text = sv_pass_once(pass, SV_INPUTS("helm version"), make_program_version,
					&pass->renderer->tools, err);
	if (!text && err->code != SV_RENDER_FAILED)
		return false;
	sv_auto_free char *name = sv_trim(sv_or(text, ""));
	struct sv_semver version;
	bool known = sv_semver_read(sv_slice_of(name), &version);
	*major = known ? version.numbers[SV_SEMVER_MAJOR] : 0;
	if (*major > OLDEST_MAJOR ||
	    (*major == OLDEST_MAJOR && version.numbers[SV_SEMVER_MINOR] >= OLDEST_MINOR))
		return true;
	return sv_fail(err, SV_TOOL_MISSING, "the helm on PATH %s%s; install helm %d.%d or later",
		       known ? "is too old: " : "does not tell its version", known ? name : "",
		       OLDEST_MAJOR, OLDEST_MINOR);
}

struct template_run {
	struct sv_tools *tools;
	struct sv_template_order order;
	struct sv_lookup_view view;
	const json_t *flags;
	const char *values;
};

static json_t *flags_for(struct sv_template_order order)
{
	const struct sv_helm_recipe *recipe = order.release->recipe;
	const struct sv_chart_place *place = &recipe->place;
	const char *version = sv_text_at(recipe->capabilities.version, "gitVersion");
	bool relayed = recipe->capabilities.discovery != NULL;
	sv_auto_free char *namespace = sv_format("--namespace=%s", order.release->namespace);
	sv_auto_free char *kube_version = sv_format("--kube-version=%s", version);
	const struct {
		bool wanted;
		const char *flag;
	} flags[] = {
		{true, "--values=-"},
		{true, namespace},
		/* For an install, helm would read every object to see whether it may adopt it. */
		{true, "--is-upgrade"},
		{relayed, "--dry-run=server"},
		{relayed, "--disable-openapi-validation"},
		/* Helm 3 needs this to ask for the capabilities, and Helm 4 refuses it. */
		{relayed && recipe->helm_major == 3, "--validate"},
		{!relayed && *version, kube_version},
		{place->update_dependencies, "--dependency-update"},
		/* Fetched dependencies bring schemas that nobody has looked through. */
		{place->chart->unsafe_schema || (order.lax && place->chart->has_schema) ||
			 place->update_dependencies ||
			 sv_true_at(order.release->entry, "options", "skipSchemaValidation"),
		 "--skip-schema-validation"},
	};
	json_t *chosen = json_pack("[ss]", "helm", "template");
	for (size_t i = 0; i < SV_COUNT(flags); i++)
		if (flags[i].wanted)
			json_array_append_new(chosen, sv_json_string(flags[i].flag));
	return chosen;
}

static char *run_helm(const struct template_run *run, struct sv_tool_call call,
		      struct sv_relay *relay, struct sv_error *err)
{
	const struct sv_wanted_release *release = run->order.release;
	json_auto_t *arguments = json_deep_copy(run->flags);
	if (relay->kubeconfig)
		json_array_append_new(arguments,
				      sv_json_format("--kubeconfig=%s", relay->kubeconfig));
	json_array_append_new(arguments, json_string("--"));
	json_array_append_new(arguments, sv_json_string(release->name));
	json_array_append_new(arguments, sv_json_format("%s/source/%s", call.directory,
							release->recipe->place.path));
	call.arguments = arguments;
	call.service = relay->kubeconfig ? &relay->service : NULL;
	return sv_tools_run(run->tools, call, err);
}

/* From each `no matches for kind "KIND" in version "API VERSION"` in helm's complaint. */
static json_t *unserved_kinds(const char *complaint)
{
	json_t *kinds = json_array();
	json_auto_t *parts = sv_json_split(complaint, '"');
	for (size_t i = 0; i + 3 < json_array_size(parts); i++)
		if (sv_ends(json_string_value(json_array_get(parts, i)), "no matches for kind"))
			json_array_append_new(
				kinds, json_pack("{sO sO}", "kind", json_array_get(parts, i + 1),
						 "apiVersion", json_array_get(parts, i + 3)));
	return kinds;
}

static char *run_in(const struct template_run *run, const char *directory, json_t *reads,
		    struct sv_error *err)
{
	const struct sv_helm_recipe *recipe = run->order.release->recipe;
	sv_auto_free char *root = sv_format("%s/source", directory);
	/* Every other trial keeps the real zone, for a chart that cannot parse the far one. */
	sv_auto_free char *zone = run->order.trial % 2 ? sv_format("%s/zone", directory) : NULL;
	sv_auto_relay relay = {&recipe->capabilities, run->view, reads};
	if (!sv_preamble_write_chart(&recipe->place, run->order.preamble, root, err) ||
	    (zone && !sv_file_create(zone, far_zone, sizeof(far_zone), err)) ||
	    (recipe->capabilities.discovery && !sv_relay_open(&relay, directory, err)))
		return NULL;
	struct sv_tool_call call = {.directory = directory,
				    .input = run->values,
				    .time_zone = zone,
				    .complains_at_length = true};
	char *output = run_helm(run, call, &relay, err);
	if (output || !sv_starts(err->text, UNSERVED_KIND))
		return output;
	/* Something else may yet bring those kinds, so that is for the judge of each object to say.
	 */
	json_auto_t *unserved = unserved_kinds(err->text);
	sv_relay_pretend(&relay, unserved);
	return run_helm(run, call, &relay, err);
}

static void outcome_free(void *value)
{
	struct sv_template_outcome *outcome = value;
	free(outcome->output);
	free(outcome->complaint);
	json_decref(outcome->reads);
	free(outcome);
}

/* A chart's failure is a result like any other, since it too may depend on what was looked up. */
static bool make_outcome(const void *input, struct sv_made *made, struct sv_error *err)
{
	sv_auto(sv_directory_discard) char *directory = sv_directory_temporary(err);
	if (!directory)
		return false;
	struct sv_template_outcome *outcome = sv_alloc(1, sizeof(*outcome));
	*made = (struct sv_made){outcome, outcome_free};
	outcome->reads = json_array();
	outcome->output = run_in(input, directory, outcome->reads, err);
	if (!outcome->output && err->code != SV_RENDER_FAILED)
		return false;
	outcome->complaint = outcome->output ? NULL : sv_copy(err->text);
	outcome->ended_at = sv_now();
	made->cost = strlen(outcome->output ? outcome->output : outcome->complaint) + 1;
	return true;
}

/*
 * What a chart looks up is known only once it has run. So the first render of these inputs is
 * taken, and its lookups are made here too. An answer that differs joins the inputs, which then
 * name another render, until one fits.
 */
const struct sv_template_outcome *
sv_helm_template_peek(struct sv_pass *pass, struct sv_template_order order, struct sv_error *err)
{
	const struct sv_helm_recipe *recipe = order.release->recipe;
	json_auto_t *flags = flags_for(order);
	json_auto_t *values = sv_helm_effective_values(order.release);
	sv_auto_free char *value_text = sv_json_dump(values, SV_JSON_INERT);
	struct template_run run = {pass->renderer->tools,
				   order,
				   {recipe->lookups, order.trial, pass->decoy_of != NULL,
				    pass->disguise, order.afresh},
				   flags,
				   value_text};
	sv_auto_buffer particulars = {0};
	sv_json_write(&particulars, flags, SV_JSON_PLAIN);
	sv_buffer_format(&particulars, "%u", order.trial);
	for (;;) {
		const struct sv_template_outcome *outcome = sv_pass_once(
			pass,
			SV_INPUTS("helm", recipe->place.tree->digest, recipe->place.path,
				  order.release->name, order.preamble, recipe->capabilities.digest,
				  value_text, particulars.data),
			make_outcome, &run, err);
		sv_auto_free char *difference = NULL;
		if (!outcome || !sv_relay_replay(run.view, outcome->reads, &difference, err))
			return NULL;
		if (!difference)
			return outcome;
		sv_buffer_join(&particulars, "\n", difference);
	}
}
