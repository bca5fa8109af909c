/* The names and marks that docs/snapshot.md fixes. */
#pragma once

#define SV_SNAPSHOT_VERSION 1
#define SV_SNAPSHOT_INDEX "index.json"
#define SV_SNAPSHOT_MANAGEMENT "management"
/* True on a saved object of which only the metadata, and what selectors need, can be trusted. */
#define SV_SNAPSHOT_PARTIAL "kubectl-sveltos/partial"
/* In a saved profile spec: the features that cannot be rendered, as a secret in it was masked. */
#define SV_SNAPSHOT_MASKED "kubectl-sveltos/masked"
