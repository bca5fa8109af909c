#include "karmada/binding.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/managed_fields.h"

#define MEMBER_NAMESPACE_PREFIX "karmada-es-"

char *sv_binding_name(const char *kind, const char *name)
{
	sv_auto_free char *joined = sv_format("%s-%s", name, kind);
	for (char *colon = joined; (colon = strchr(colon, ':'));)
		*colon = '.';
	return sv_lower(joined);
}

const char *sv_binding_id_label_peek(const json_t *binding)
{
	return *sv_object_namespace(binding) ? "resourcebinding.karmada.io/permanent-id"
					     : "clusterresourcebinding.karmada.io/permanent-id";
}

struct sv_ref sv_binding_template(const json_t *binding)
{
	return sv_ref_from_json(sv_at(binding, "spec", "resource"));
}

static void add_names(json_t *set, const json_t *holder)
{
	sv_json_each(cluster, sv_at(holder, "clusters"))
		json_object_set_new(set, sv_text_at(cluster, "name"), json_true());
}

json_t *sv_binding_targets(const json_t *binding)
{
	json_auto_t *names = json_object();
	add_names(names, sv_at(binding, "spec"));
	sv_json_each(dependent, sv_at(binding, "spec", "requiredBy"))
		add_names(names, dependent);
	return sv_json_sorted_keys(names);
}

json_t *sv_binding_eviction_peek(const json_t *binding, const char *cluster)
{
	json_t *task = sv_json_find_peek(sv_at(binding, "spec", "gracefulEvictionTasks"),
					 "fromCluster", cluster);
	return sv_one_of(sv_text_at(task, "purgeMode"), "Directly", "Immediately") ? NULL : task;
}

bool sv_binding_expects(const json_t *binding, const char *cluster)
{
	json_auto_t *targets = sv_binding_targets(binding);
	return sv_json_has_text(targets, cluster) || sv_binding_eviction_peek(binding, cluster);
}

json_t *sv_binding_reports(const json_t *binding)
{
	json_t *reports = json_object();
	sv_json_each(entry, sv_at(binding, "status", "aggregatedStatus"))
		json_object_set(reports, sv_text_at(entry, "clusterName"), entry);
	return reports;
}

/* Only a policy gives a binding the name of a scheduler, and nothing takes that away. */
bool sv_binding_was_made_by_policy(const json_t *binding)
{
	return sv_at(binding, "spec", "schedulerName");
}

bool sv_binding_awaits_scheduler(const json_t *binding)
{
	const char *scheduled =
		sv_text_at(sv_object_condition_peek(binding, "Scheduled"), "status");
	/* A failed attempt leaves schedulerObservedGeneration alone. */
	if (!json_is_object(sv_at(binding, "spec", "placement")) || sv_equal(scheduled, "False"))
		return false;
	return !sv_equal(scheduled, "True") ||
	       sv_integer_at(binding, "status", "schedulerObservedGeneration") <
		       sv_integer_at(binding, "metadata", "generation");
}

bool sv_binding_is_scaled_to_zero(const json_t *binding)
{
	return sv_at(binding, "spec", "replicaRequirements") &&
	       sv_integer_at(binding, "spec", "replicas") == 0;
}

static const char *binding_kind_peek(const char *namespace)
{
	return *namespace ? "ResourceBinding" : "ClusterResourceBinding";
}

struct sv_ref sv_binding_dependent(const json_t *entry)
{
	const char *namespace = sv_text_at(entry, "namespace");
	return (struct sv_ref){SV_BINDING_API, binding_kind_peek(namespace), namespace,
			       sv_text_at(entry, "name")};
}

json_t *sv_binding_foreseen(struct sv_ref template)
{
	sv_auto_free char *name = sv_binding_name(template.kind, template.name);
	return json_pack("{ss ss s{so so} s{so} sb}", "apiVersion", SV_BINDING_API, "kind",
			 binding_kind_peek(template.namespace), "metadata", "namespace",
			 sv_json_string(template.namespace), "name", sv_json_string(name), "spec",
			 "resource", sv_ref_to_json(template), "unbound", true);
}

#define pick(object, ...) pick_keys(object, (const char *const[]){__VA_ARGS__, NULL})

static json_t *pick_keys(const json_t *object, const char *const *keys)
{
	json_t *picked = json_object();
	for (; *keys; keys++) {
		json_t *value = json_object_get(object, *keys);
		if (value)
			json_object_set(picked, *keys, value);
	}
	return picked;
}

json_t *sv_claim_stamps(const json_t *object)
{
	return pick(sv_at(object, "metadata", "annotations"),
		    "propagationpolicy.karmada.io/namespace", "propagationpolicy.karmada.io/name",
		    "clusterpropagationpolicy.karmada.io/name");
}

json_t *sv_binding_trim(const json_t *binding)
{
	json_t *metadata = pick(sv_at(binding, "metadata"), "namespace", "name", "generation",
				"deletionTimestamp", "finalizers");
	json_object_set_new(metadata, "annotations", sv_claim_stamps(binding));

	json_t *spec = pick(sv_at(binding, "spec"), "resource", "replicas", "components",
			    "clusters", "requiredBy", "gracefulEvictionTasks", "suspension",
			    "placement", "propagateDeps", "schedulerName", "conflictResolution",
			    "failover", "preserveResourcesOnDeletion");
	/* A cluster-scoped template has no dependencies, and Karmada never updates this for one. */
	if (!*sv_object_namespace(binding))
		json_object_del(spec, "propagateDeps");
	if (sv_at(binding, "spec", "replicaRequirements"))
		json_object_set_new(spec, "replicaRequirements", json_object());

	json_t *trimmed = pick(binding, "apiVersion", "kind", "status");
	json_object_set_new(trimmed, "metadata", metadata);
	json_object_set_new(trimmed, "spec", spec);
	struct sv_writes writes = sv_object_writes(binding);
	json_object_set_new(trimmed, "editedAt", json_integer(writes.spec));
	json_object_set_new(trimmed, "writtenAt",
			    json_integer(sv_later(writes.edit, writes.status)));
	return trimmed;
}

int64_t sv_binding_edited_at(const json_t *binding)
{
	return sv_integer_at(binding, "editedAt");
}

int64_t sv_binding_last_word(const json_t *binding)
{
	return sv_integer_at(binding, "writtenAt");
}

char *sv_work_namespace(const char *cluster)
{
	return sv_format(MEMBER_NAMESPACE_PREFIX "%s", cluster);
}

const json_t *sv_work_manifest_peek(const json_t *work)
{
	return json_array_get(sv_at(work, "spec", "workload", "manifests"), 0);
}

struct sv_ref sv_work_binding(const json_t *work)
{
	const char *name = sv_object_annotation(work, "resourcebinding.karmada.io/name");
	if (*name)
		return (struct sv_ref){
			SV_BINDING_API, "ResourceBinding",
			sv_object_annotation(work, "resourcebinding.karmada.io/namespace"), name};
	return (struct sv_ref){
		SV_BINDING_API, "ClusterResourceBinding", "",
		sv_object_annotation(work, "clusterresourcebinding.karmada.io/name")};
}

const char *sv_work_cluster_peek(const json_t *work)
{
	const char *namespace = sv_object_namespace(work);
	if (!sv_starts(namespace, MEMBER_NAMESPACE_PREFIX))
		return "";
	return namespace + strlen(MEMBER_NAMESPACE_PREFIX);
}
