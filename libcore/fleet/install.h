/* How Sveltos is installed, read from its controllers' Deployments. */
#pragma once

#include "fleet/release_clues.h"
#include "fleet/version.h"

enum sv_role {
	SV_ROLE_ADDONS,
	SV_ROLE_CLASSIFIER,
};

enum sv_agent_mode {
	SV_AGENT_UNKNOWN,
	SV_AGENT_IN_CLUSTER,
	SV_AGENTLESS,
};

struct sv_controller {
	enum sv_role role;
	char *namespace;
	char *name;
	char *shard;
	char *version;               /* "" when its flag and its image disagree */
	struct sv_installed release; /* the likelier of those two, if either names one */
	json_t *flags;               /* by name without dashes; a bare flag is "true" */
	int64_t changed_at; /* when it last started or stopped, as far as its Deployment shows */
	bool agentless;
	bool stopped; /* scaled to zero, or its status shows no available pod */
};

struct sv_install {
	struct sv_controller *controllers;
	size_t controller_count;
	const char *namespace;
	struct sv_installed guessed; /* when no controller names its release */
	const char *capi_api;        /* as which Cluster API's clusters are read */
	bool capi_is_foreign;      /* the release reads them only as a version that is not served */
	enum sv_agent_mode forced; /* by the user */
	enum sv_agent_mode inferred; /* from the agents, when no controller is to be seen */
	struct sv_error unread;      /* why the list failed, which is a gap; unset if Forbidden */
};

/* What cannot be read stays unknown. */
void sv_install_detect(struct sv_install *install, struct sv_management_cache *cache);
/* Takes note of one controller Deployment. */
void sv_install_add(struct sv_install *install, const json_t *deployment);
void sv_install_clear(struct sv_install *install);

/* The controller that serves `shard` ("" for the default one), a running one first, or NULL. */
const struct sv_controller *sv_install_controller_peek(const struct sv_install *install,
						       enum sv_role role, const char *shard);
/*
 * The release that serves `shard`, or for NULL the newest of all. Of two controllers during an
 * upgrade, the newer one. Borrows from `install`.
 */
struct sv_installed sv_install_release(const struct sv_install *install, const char *shard);
/* The newest, as reports give it: {version, evidence}. */
json_t *sv_install_describe_release(const struct sv_install *install);
/* True only on evidence: Sveltos' controllers were seen, and no add-on one serves `shard`. */
bool sv_install_lacks_shard(const struct sv_install *install, const char *shard);
enum sv_agent_mode sv_install_agent_mode(const struct sv_install *install, enum sv_role role,
					 const char *shard);
/* A flag of the add-on controller for `shard`, such as "lua-methods", or "". */
const char *sv_install_flag_peek(const struct sv_install *install, const char *shard,
				 const char *flag);
/* "agent", "agentless" or "unknown". */
const char *sv_agent_mode_name_peek(enum sv_agent_mode mode);
/* v1beta2 for v1beta1, and the reverse. */
const char *sv_capi_other_version_peek(const char *api_version);
/* Scaled to zero, or with no available pod. */
bool sv_deployment_is_stopped(const json_t *deployment);
