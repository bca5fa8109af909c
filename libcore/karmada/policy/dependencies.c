#include "karmada/policy/dependencies.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "karmada/policy/workload.h"

struct search {
	const json_t *template;
	json_t *found;
};

static void add(const struct search *search, const char *kind, const char *name)
{
	if (*name)
		json_array_append_new(
			search->found,
			sv_ref_to_json((struct sv_ref){
				"v1", kind, sv_object_namespace(search->template), name}));
}

static void search_container(const struct search *search, const json_t *container)
{
	sv_json_each(source, sv_at(container, "envFrom")) {
		add(search, "ConfigMap", sv_text_at(source, "configMapRef", "name"));
		add(search, "Secret", sv_text_at(source, "secretRef", "name"));
	}
	sv_json_each(variable, sv_at(container, "env")) {
		add(search, "ConfigMap",
		    sv_text_at(variable, "valueFrom", "configMapKeyRef", "name"));
		add(search, "Secret", sv_text_at(variable, "valueFrom", "secretKeyRef", "name"));
	}
}

static bool is_claim_template(const json_t *template, const char *name)
{
	sv_json_each(claim, sv_at(template, "spec", "volumeClaimTemplates"))
		if (sv_equal(sv_object_name(claim), name))
			return true;
	return false;
}

static void search_volume(const struct search *search, const json_t *volume)
{
	const char *claim = sv_text_at(volume, "persistentVolumeClaim", "claimName");
	if (!is_claim_template(search->template, claim))
		add(search, "PersistentVolumeClaim", claim);
	add(search, "ConfigMap", sv_text_at(volume, "configMap", "name"));
	sv_json_each(source, sv_at(volume, "projected", "sources")) {
		add(search, "ConfigMap", sv_text_at(source, "configMap", "name"));
		add(search, "Secret", sv_text_at(source, "secret", "name"));
	}
	sv_json_each_member(type, source, volume) {
		add(search, "Secret", sv_text_at(source, "secretName"));
		add(search, "Secret", sv_text_at(source, "secretRef", "name"));
		add(search, "Secret", sv_text_at(source, "nodePublishSecretRef", "name"));
	}
}

json_t *sv_dependencies_of(const json_t *template)
{
	const struct search search = {template, json_array()};
	if (sv_object_is(template, "networking.k8s.io", "Ingress"))
		sv_json_each(tls, sv_at(template, "spec", "tls"))
			add(&search, "Secret", sv_text_at(tls, "secretName"));
	const json_t *pod = sv_workload_pod_peek(template);
	if (!sv_equal(sv_text_at(pod, "serviceAccountName"), "default"))
		add(&search, "ServiceAccount", sv_text_at(pod, "serviceAccountName"));
	sv_json_each(secret, sv_at(pod, "imagePullSecrets"))
		add(&search, "Secret", sv_text_at(secret, "name"));
	sv_json_each(container, sv_at(pod, "initContainers"))
		search_container(&search, container);
	sv_json_each(container, sv_at(pod, "containers"))
		search_container(&search, container);
	sv_json_each(volume, sv_at(pod, "volumes"))
		search_volume(&search, volume);
	return search.found;
}

json_t *sv_dependencies_recorded(const json_t *binding)
{
	const char *text = sv_object_annotation(binding, "resourcebinding.karmada.io/dependencies");
	sv_auto_error absent = {0};
	return sv_json_parse(text, strlen(text), &absent);
}
