#include "fleet/install.h"

#include <ctype.h>

#include "base/clock.h"
#include "base/text.h"
#include "doc/managed_fields.h"
#include "fleet/names.h"

#define DEFAULT_NAMESPACE "projectsveltos"

/* Go's flag parsing: --name=value, --name value, or a bare --name; the last one wins. */
static json_t *parse_flags(const json_t *container)
{
	json_auto_t *words = json_array();
	json_array_extend(words, sv_at(container, "command"));
	json_array_extend(words, sv_at(container, "args"));
	json_t *flags = json_object();
	for (size_t i = 0; i < json_array_size(words); i++) {
		const char *word = sv_json_text_peek(json_array_get(words, i));
		if (*word != '-')
			continue;
		word += strspn(word, "-");
		size_t length = strcspn(word, "=");
		const char *next = sv_json_text_peek(json_array_get(words, i + 1));
		const char *detached = *next && *next != '-' ? next : "true";
		json_object_setn_new(flags, word, length,
				     sv_json_string(word[length] ? word + length + 1 : detached));
	}
	return flags;
}

static char *tag_of(const char *image)
{
	sv_auto_free char *tagged = sv_copy_bytes(image, strcspn(image, "@"));
	const char *colon = strrchr(tagged, ':');
	return sv_copy(colon && !strchr(colon, '/') ? colon + 1 : "");
}

/* `kubectl set image` leaves --version as it was. */
static bool contradicts(const char *tag, const char *given)
{
	return tag[0] == 'v' && isdigit((unsigned char)tag[1]) && !sv_starts(tag, given);
}

static char *version_of(const char *given, const char *tag)
{
	return sv_copy(contradicts(tag, given) ? "" : sv_or(given, tag));
}

static struct sv_installed release_of(const char *given, const char *tag)
{
	bool by_tag =
		sv_version_number(tag) && (contradicts(tag, given) || !sv_version_number(given));
	const char *name = by_tag ? tag : given;
	int64_t number = sv_version_number(name);
	if (!number)
		return (struct sv_installed){0};
	bool certain = !contradicts(tag, given) && !name[strspn(name, "v." SV_DIGITS)];
	return (struct sv_installed){SV_EVIDENCE_CONTROLLER, number, sv_copy(name), certain};
}

bool sv_deployment_is_stopped(const json_t *deployment)
{
	const json_t *replicas = sv_at(deployment, "spec", "replicas");
	const json_t *status = sv_at(deployment, "status");
	return (replicas && !json_integer_value(replicas)) ||
	       (json_object_size(status) && sv_integer_at(status, "availableReplicas") <= 0);
}

static int64_t last_start_or_stop(const json_t *deployment)
{
	const json_t *available = sv_object_condition_peek(deployment, "Available");
	int64_t turned = sv_time_of(sv_text_at(available, "lastTransitionTime"));
	if (turned && sv_equal(sv_text_at(available, "status"), "False"))
		return turned;
	struct sv_writes writes = sv_object_writes(deployment);
	return sv_later(turned, sv_later(writes.edit, writes.status));
}

void sv_install_add(struct sv_install *install, const json_t *deployment)
{
	bool addons = sv_equal(sv_object_label(deployment, "control-plane"), "addon-controller");
	const json_t *containers = sv_at(deployment, "spec", "template", "spec", "containers");
	const json_t *container =
		sv_json_find_peek(containers, "name", addons ? "controller" : "manager");
	if (!container)
		container = json_array_get(containers, 0);
	json_t *flags = parse_flags(container);
	sv_auto_free char *tag = tag_of(sv_text_at(container, "image"));
	*SV_APPEND(install->controllers, install->controller_count) = (struct sv_controller){
		.role = addons ? SV_ROLE_ADDONS : SV_ROLE_CLASSIFIER,
		.namespace = sv_copy(sv_object_namespace(deployment)),
		.name = sv_copy(sv_object_name(deployment)),
		.shard = sv_copy(sv_text_at(flags, "shard-key")),
		.version = version_of(sv_text_at(flags, "version"), tag),
		.release = release_of(sv_text_at(flags, "version"), tag),
		.flags = flags,
		.changed_at = last_start_or_stop(deployment),
		.agentless = sv_one_of(sv_text_at(flags, "agent-in-mgmt-cluster"), "true", "True",
				       "TRUE", "t", "T", "1"),
		.stopped = sv_deployment_is_stopped(deployment),
	};
	if (addons)
		install->namespace = install->controllers[install->controller_count - 1].namespace;
}

/* Only an agentless installation runs agents for other clusters beside the controllers. */
static void note_agent(void *context, json_t *deployment)
{
	struct sv_install *install = context;
	if (*sv_object_label(deployment, "cluster-name"))
		install->inferred = SV_AGENTLESS;
}

static void read_deployments(struct sv_install *install, struct sv_management_cache *cache)
{
	sv_auto(sv_list_clear) struct sv_list controllers = {
		.api_version = "apps/v1",
		.kind = "Deployment",
		.label_selector = "control-plane in (addon-controller,classifier)",
		.outline_managed_fields = true,
	};
	if (!sv_cache_list(cache, &controllers, 1) && controllers.error.code == SV_FORBIDDEN) {
		sv_list_clear(&controllers);
		controllers.namespace = DEFAULT_NAMESPACE;
		sv_cache_list(cache, &controllers, 1);
	}
	/* Half a list could make a served shard look unserved. */
	if (!controllers.error.code) {
		sv_json_each(deployment, controllers.items)
			sv_install_add(install, deployment);
	} else if (controllers.error.code != SV_FORBIDDEN) {
		sv_error_copy(&install->unread, &controllers.error);
	}
	if (install->controller_count || controllers.error.code)
		return;
	sv_auto(sv_list_clear) struct sv_list agents = {
		.api_version = "apps/v1",
		.kind = "Deployment",
		.namespace = controllers.namespace,
		.label_selector = "feature in (drift-detection,sveltos-agent)",
		.metadata_only = true,
		.each = note_agent,
		.context = install,
	};
	sv_cache_list(cache, &agents, 1);
}

/* When discovery cannot tell, the list that follows fails with the cause. */
static bool may_serve_clusters(struct sv_management_cache *cache, const char *api_version)
{
	bool served = false;
	sv_auto_error ignored = {0};
	return !sv_cache_serves(cache, api_version, "Cluster", &served, &ignored) || served;
}

/* Sveltos reads v1beta2 from v1.3, and v1beta1 before. Templates see that version's fields. */
static void choose_capi_version(struct sv_install *install, struct sv_management_cache *cache,
				int64_t release)
{
	install->capi_api = release && release < SV_V(1, 3, 0) ? SV_CAPI_V1BETA1 : SV_CAPI_V1BETA2;
	const char *other = sv_capi_other_version_peek(install->capi_api);
	if (may_serve_clusters(cache, install->capi_api) || !may_serve_clusters(cache, other))
		return;
	install->capi_api = other;
	install->capi_is_foreign = release != 0;
}

void sv_install_detect(struct sv_install *install, struct sv_management_cache *cache)
{
	install->namespace = DEFAULT_NAMESPACE;
	read_deployments(install, cache);
	if (!sv_install_release(install, NULL).evidence && !install->unread.code)
		install->guessed = sv_release_from_clues(cache, install->namespace);
	int64_t release = sv_install_release(install, NULL).number;
	/* Before v1.11 Sveltos keeps its own objects there, wherever its controllers run. */
	if (release && release < SV_V(1, 11, 0))
		install->namespace = DEFAULT_NAMESPACE;
	choose_capi_version(install, cache, release);
}

const char *sv_capi_other_version_peek(const char *api_version)
{
	return sv_equal(api_version, SV_CAPI_V1BETA1) ? SV_CAPI_V1BETA2 : SV_CAPI_V1BETA1;
}

void sv_install_clear(struct sv_install *install)
{
	for (size_t i = 0; i < install->controller_count; i++) {
		struct sv_controller *controller = &install->controllers[i];
		free(controller->namespace);
		free(controller->name);
		free(controller->shard);
		free(controller->version);
		free(controller->release.name);
		json_decref(controller->flags);
	}
	free(install->controllers);
	free(install->guessed.name);
	sv_error_clear(&install->unread);
	*install = (struct sv_install){0};
}

const struct sv_controller *sv_install_controller_peek(const struct sv_install *install,
						       enum sv_role role, const char *shard)
{
	const struct sv_controller *found = NULL;
	for (size_t i = 0; i < install->controller_count; i++) {
		const struct sv_controller *controller = &install->controllers[i];
		if (controller->role == role && sv_equal(controller->shard, shard) &&
		    (!found || found->stopped))
			found = controller;
	}
	return found;
}

/* Shards are copies of the default controller, so any of them tells how the rest are set up. */
static const struct sv_controller *nearest(const struct sv_install *install, enum sv_role role,
					   const char *shard)
{
	const struct sv_controller *controller = sv_install_controller_peek(install, role, shard);
	for (size_t i = 0; !controller && i < install->controller_count; i++)
		if (install->controllers[i].role == role)
			controller = &install->controllers[i];
	return controller;
}

struct sv_installed sv_install_release(const struct sv_install *install, const char *shard)
{
	const struct sv_controller *serving =
		shard ? sv_install_controller_peek(install, SV_ROLE_ADDONS, shard) : NULL;
	struct sv_installed newest = {0};
	for (size_t i = 0; i < install->controller_count; i++) {
		const struct sv_controller *controller = &install->controllers[i];
		bool counts = !serving || (sv_equal(controller->shard, shard) &&
					   controller->stopped == serving->stopped);
		if (controller->role == SV_ROLE_ADDONS && counts &&
		    controller->release.number > newest.number)
			newest = controller->release;
	}
	return newest.evidence ? newest : install->guessed;
}

json_t *sv_install_describe_release(const struct sv_install *install)
{
	static const char *const evidence[] = {"none", "crds", "agents", "controller"};
	struct sv_installed release = sv_install_release(install, NULL);
	json_t *description = json_object();
	sv_json_set_text(description, "version", release.name);
	sv_json_set_text(description, "evidence", evidence[release.evidence]);
	return description;
}

bool sv_install_lacks_shard(const struct sv_install *install, const char *shard)
{
	return install->controller_count &&
	       !sv_install_controller_peek(install, SV_ROLE_ADDONS, shard);
}

enum sv_agent_mode sv_install_agent_mode(const struct sv_install *install, enum sv_role role,
					 const char *shard)
{
	if (install->forced)
		return install->forced;
	const struct sv_controller *controller = nearest(install, role, shard);
	if (!controller)
		return install->inferred;
	return controller->agentless ? SV_AGENTLESS : SV_AGENT_IN_CLUSTER;
}

const char *sv_install_flag_peek(const struct sv_install *install, const char *shard,
				 const char *flag)
{
	const struct sv_controller *controller = nearest(install, SV_ROLE_ADDONS, shard);
	return controller ? sv_text_at(controller->flags, flag) : "";
}

const char *sv_agent_mode_name_peek(enum sv_agent_mode mode)
{
	static const char *const names[] = {"unknown", "agent", "agentless"};
	return names[mode];
}
