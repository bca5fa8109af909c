/*
 * The API server that helm sees while it renders. It answers from the cluster's capabilities and
 * the release's lookups, so helm has no credential and cannot write.
 */
#pragma once

#include "desired/helm/relay/capabilities.h"
#include "desired/helm/relay/lookups.h"
#include "kube/http/loopback.h"

struct sv_relay {
	const struct sv_capabilities *capabilities;
	struct sv_lookup_view view;
	json_t *reads; /* gains what helm looks up, in order, each with a digest of its answer */

	/* Set by sv_relay_open(). */
	struct sv_loopback server;
	struct sv_service service;
	char *kubeconfig; /* the path of a file that leads here */

	json_t *pretended; /* a discovery document, or NULL; see sv_relay_pretend() */
	bool told[2];      /* whether /api, and /apis, have been answered since */
};

#define sv_auto_relay sv_auto(sv_relay_close) struct sv_relay

/* Writes the kubeconfig into a private `directory`. */
bool sv_relay_open(struct sv_relay *relay, const char *directory, struct sv_error *err);
void sv_relay_close(struct sv_relay *relay);
/*
 * Helm asks what is served twice: for the chart's .Capabilities, and then to refuse the objects of
 * other kinds. For its next run, the second answer has these {apiVersion, kind} too.
 */
void sv_relay_pretend(struct sv_relay *relay, const json_t *kinds);

/*
 * Puts the reads of a render, which may be another cluster's, to `view`. Sets `*difference` to a
 * text for the first that is answered otherwise, or NULL. Fails if one cannot be answered.
 */
bool sv_relay_replay(struct sv_lookup_view view, const json_t *reads, char **difference,
		     struct sv_error *err);
