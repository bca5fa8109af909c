/* The API versions, labels and annotations that Sveltos uses. */
#pragma once

#define SV_CONFIG_GROUP "config.projectsveltos.io"
#define SV_CONFIG_API SV_CONFIG_GROUP "/v1beta1"
#define SV_LIB_GROUP "lib.projectsveltos.io"
#define SV_LIB_API SV_LIB_GROUP "/v1beta1"
#define SV_CAPI_GROUP "cluster.x-k8s.io"
#define SV_CAPI_V1BETA1 SV_CAPI_GROUP "/v1beta1"
#define SV_CAPI_V1BETA2 SV_CAPI_GROUP "/v1beta2"
/* For a read of metadata, which is the same in each. */
#define SV_CAPI_ANY_VERSION SV_CAPI_GROUP "/"

/* SV_KEY("hash") is projectsveltos.io/hash. */
#define SV_KEY(name) "projectsveltos.io/" name

#define SV_PROFILE_PAUSED "profile.projectsveltos.io/paused"
/* What Sveltos annotates each object with that it deploys. */
#define SV_STAMP_ANNOTATIONS                                                                       \
	SV_KEY("hash"), SV_KEY("reference-kind"), SV_KEY("reference-namespace"),                   \
		SV_KEY("reference-name"), SV_KEY("reference-tier"), SV_KEY("owner-kind"),          \
		SV_KEY("owner-name"), SV_KEY("owner-tier"), SV_KEY("clustersummary"),              \
		SV_KEY("deploymenttype")

#define SV_WATCH_NAMESPACES "agent.projectsveltos.io/watch-namespaces"
