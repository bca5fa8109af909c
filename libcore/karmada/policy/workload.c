#include "karmada/policy/workload.h"

#include "base/text.h"

static bool is_replicated(const json_t *template)
{
	return sv_object_is(template, "apps", "Deployment") ||
	       sv_object_is(template, "apps", "ReplicaSet") ||
	       sv_object_is(template, "apps", "StatefulSet");
}

const char *sv_workload_share_field_peek(const json_t *template)
{
	if (is_replicated(template))
		return "replicas";
	return sv_object_is(template, "batch", "Job") ? "parallelism" : NULL;
}

json_t *sv_workload_pod_peek(const json_t *template)
{
	if (sv_object_is(template, "", "Pod"))
		return sv_at(template, "spec");
	if (sv_object_is(template, "batch", "CronJob"))
		return sv_at(template, "spec", "jobTemplate", "spec", "template", "spec");
	if (sv_workload_share_field_peek(template) || sv_object_is(template, "apps", "DaemonSet"))
		return sv_at(template, "spec", "template", "spec");
	return NULL;
}

static bool asks_for_any(const json_t *quantities)
{
	sv_json_each_member(resource, quantity, quantities)
		if (json_number_value(quantity) > 0 ||
		    strtod(sv_json_text_peek(quantity), NULL) > 0)
			return true;
	return false;
}

static bool needs_resources(const json_t *containers)
{
	sv_json_each(container, containers)
		if (asks_for_any(sv_at(container, "resources", "requests")) ||
		    asks_for_any(sv_at(container, "resources", "limits")))
			return true;
	return false;
}

static bool has_requirements(const json_t *pod)
{
	return json_object_size(sv_at(pod, "nodeSelector")) ||
	       json_array_size(sv_at(pod, "tolerations")) ||
	       sv_at(pod, "affinity", "nodeAffinity",
		     "requiredDuringSchedulingIgnoredDuringExecution") ||
	       needs_resources(sv_at(pod, "containers")) ||
	       needs_resources(sv_at(pod, "initContainers")) ||
	       asks_for_any(sv_at(pod, "overhead"));
}

bool sv_workload_measure(const json_t *template, json_t *binding)
{
	const char *field = sv_workload_share_field_peek(template);
	if (!field && !sv_object_is(template, "", "Pod"))
		return false;
	/* The server's default is 1 for each of these kinds. */
	const json_t *given = field ? sv_at(template, "spec", field) : NULL;
	json_int_t replicas = json_is_number(given) ? sv_json_integer(given) : 1;
	const json_t *completions = sv_at(template, "spec", "completions");
	if (json_is_number(completions) && sv_json_integer(completions) < replicas)
		replicas = sv_json_integer(completions);

	json_t *spec = sv_json_ensure_object_peek(binding, "spec");
	json_object_set_new(spec, "replicas", json_integer(replicas));
	json_object_del(spec, "replicaRequirements");
	if (has_requirements(sv_workload_pod_peek(template)))
		json_object_set_new(spec, "replicaRequirements", json_object());
	return true;
}

bool sv_binding_is_workload(const json_t *binding)
{
	return sv_integer_at(binding, "spec", "replicas") > 0 ||
	       sv_at(binding, "spec", "replicaRequirements") ||
	       json_array_size(sv_at(binding, "spec", "components"));
}

bool sv_binding_divides(const json_t *binding)
{
	return sv_equal(sv_text_at(binding, "spec", "placement", "replicaScheduling",
				   "replicaSchedulingType"),
			"Divided");
}

bool sv_binding_divides_by_capacity(const json_t *binding)
{
	const json_t *scheduling = sv_at(binding, "spec", "placement", "replicaScheduling");
	return sv_binding_divides(binding) &&
	       (sv_equal(sv_text_at(scheduling, "replicaDivisionPreference"), "Aggregated") ||
		*sv_text_at(scheduling, "weightPreference", "dynamicWeight"));
}
