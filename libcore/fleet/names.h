/* The API versions, labels and annotations that Sveltos uses. */
#pragma once

#define SV_CONFIG_GROUP "config.projectsveltos.io"
#define SV_CONFIG_API SV_CONFIG_GROUP "/v1beta1"
#define SV_LIB_GROUP "lib.projectsveltos.io"
#define SV_LIB_API SV_LIB_GROUP "/v1beta1"
#define SV_CAPI_GROUP "cluster.x-k8s.io"
#define SV_CAPI_API SV_CAPI_GROUP "/v1beta2"

/* SV_KEY("hash") is projectsveltos.io/hash. */
#define SV_KEY(name) "projectsveltos.io/" name

#define SV_WATCH_NAMESPACES "agent.projectsveltos.io/watch-namespaces"
