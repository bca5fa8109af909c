#include "desired/helm/relay/capabilities.h"

#include "base/encoding.h"
#include "doc/json_text.h"
#include "kube/snapshot/builtin.h"
#include "template/go/semver.h"

/* Every server has the path, so a 404 or a reply without a version is a fault, not an answer. */
static bool make_version(const void *input, struct sv_made *made, struct sv_error *err)
{
	sv_auto_buffer body = {0};
	bool fetched = sv_api_fetch(*(struct sv_api *const *)input, "/version", &body, err);
	if (!fetched && err->code == SV_NOT_IN_SNAPSHOT)
		return sv_made_json(made, json_object(), 1);
	if (!fetched && err->code != SV_NOT_FOUND)
		return false;
	json_auto_t *reply = sv_json_parse(sv_buffer_peek(&body), body.length, err);
	if (!sv_at(reply, "gitVersion"))
		return sv_fail(err, SV_SERVER_ERROR,
			       "the reply to /version is not an API server's; check for a proxy in "
			       "between");
	/* The rest, such as the platform, would only keep clusters from sharing a render. */
	json_t *version = json_object();
	sv_json_copy_member(version, reply, "gitVersion");
	sv_json_copy_member(version, reply, "major");
	sv_json_copy_member(version, reply, "minor");
	return sv_made_json(made, version, body.length * SV_PARSED_COST);
}

static json_t *version_from_text(const char *text)
{
	struct sv_semver parsed;
	if (!sv_semver_read(sv_slice_of(text), &parsed))
		return json_object();
	return json_pack("{ss so so}", "gitVersion", text, "major",
			 sv_json_format("%llu", (unsigned long long)parsed.numbers[0]), "minor",
			 sv_json_format("%llu", (unsigned long long)parsed.numbers[1]));
}

/* In pull mode Sveltos renders knowing only the management cluster's version. */
static const json_t *version_peek(struct sv_pass *pass, struct sv_error *err)
{
	const struct sv_cluster *cluster = pass->cluster;
	struct sv_api *api = cluster->pull ? pass->target->management : pass->target->api;
	sv_auto_free char *server = cluster->pull ? sv_copy("management")
						  : sv_format("%s/%s", cluster->type, cluster->id);
	const json_t *version =
		api ? sv_pass_once(pass, SV_INPUTS("version", server), make_version, &api, err)
		    : NULL;
	if (api && !version) {
		sv_error_wrap(err, "cannot read the %scluster's version",
			      cluster->pull ? "management " : "");
		return NULL;
	}
	if (*sv_text_at(version, "gitVersion"))
		return version;
	const char *recorded = sv_or(sv_text_at(cluster->object, "status", "version"),
				     sv_text_at(cluster->object, "spec", "topology", "version"));
	bool served = !cluster->pull && api;
	return sv_pass_keep_json(
		pass, version_from_text(sv_or(recorded, served ? SV_BUILTIN_VERSION : "")));
}

static void seal(struct sv_pass *pass, struct sv_capabilities *capabilities)
{
	sv_auto_buffer text = {0};
	sv_json_write(&text, capabilities->version, SV_JSON_GO);
	if (capabilities->discovery)
		sv_json_write(&text, capabilities->discovery, SV_JSON_GO);
	capabilities->digest = sv_pass_keep(pass, sv_sha256_hex(text.data, text.length));
}

bool sv_capabilities_read(struct sv_pass *pass, struct sv_capabilities *capabilities,
			  struct sv_error *err)
{
	*capabilities = (struct sv_capabilities){version_peek(pass, err)};
	if (!capabilities->version)
		return false;
	if (!pass->cluster->pull && pass->target->api) {
		json_t *discovery = sv_api_discovery(pass->target->api, err);
		if (!discovery)
			return sv_fail_within(err, "cannot read the cluster's APIs");
		capabilities->discovery = sv_pass_keep_json(pass, discovery);
	}
	seal(pass, capabilities);
	return true;
}

void sv_capabilities_add_crds(struct sv_pass *pass, struct sv_capabilities *capabilities,
			      const json_t *objects)
{
	if (!capabilities->discovery)
		return;
	json_t *discovery = sv_pass_keep_json(pass, json_deep_copy(capabilities->discovery));
	sv_json_each(object, objects)
		sv_builtin_discovery_add(discovery, object);
	capabilities->discovery = discovery;
	seal(pass, capabilities);
}

static json_t *aggregated_version(const json_t *discovery, const char *api_version)
{
	json_t *resources = json_array();
	sv_json_each_member(kind, details, sv_at(discovery, "served", api_version))
		json_array_append_new(
			resources,
			json_pack("{ss s{ss} ss s[ss]}", "resource",
				  sv_text_at(details, "resource"), "responseKind", "kind", kind,
				  "scope",
				  sv_true_at(details, "namespaced") ? "Namespaced" : "Cluster",
				  "verbs", "get", "list"));
	/* Helm lists these kinds, and never asks whose subresources they are. */
	json_t *first = json_array_get(resources, 0);
	sv_json_each(kind, first ? sv_at(discovery, "parts", api_version) : NULL)
		json_array_append_new(sv_json_ensure_array_peek(first, "subresources"),
				      json_pack("{ss s{ss}}", "subresource",
						sv_json_text_peek(kind), "responseKind", "kind",
						sv_json_text_peek(kind)));
	return json_pack("{ss so ss}", "version", sv_version_of_peek(api_version), "resources",
			 resources, "freshness", "Current");
}

json_t *sv_capabilities_root(const json_t *discovery, bool groups)
{
	json_auto_t *versions = json_object();
	sv_json_each_member(api_version, kinds, sv_at(discovery, "served")) {
		sv_auto_free char *group = sv_group_of(api_version);
		if (groups == (*group != '\0'))
			json_array_append_new(sv_json_ensure_array_peek(versions, group),
					      aggregated_version(discovery, api_version));
	}
	json_t *items = json_array();
	sv_json_each_member(group, served, versions)
		json_array_append_new(items, json_pack("{s{ss} sO}", "metadata", "name", group,
						       "versions", served));
	return json_pack("{ss ss so}", "apiVersion", "apidiscovery.k8s.io/v2", "kind",
			 "APIGroupDiscoveryList", "items", items);
}

json_t *sv_capabilities_resources(const json_t *discovery, const char *api_version)
{
	const json_t *kinds = sv_at(discovery, "served", api_version);
	if (!kinds)
		return NULL;
	json_t *resources = json_array();
	sv_json_each_member(kind, details, kinds)
		json_array_append_new(resources,
				      json_pack("{ss ss sb}", "name",
						sv_text_at(details, "resource"), "kind", kind,
						"namespaced", sv_true_at(details, "namespaced")));
	return json_pack("{ss ss ss so}", "apiVersion", "v1", "kind", "APIResourceList",
			 "groupVersion", api_version, "resources", resources);
}
