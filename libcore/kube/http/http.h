/* Overlapping HTTP requests on one connection, with credentials, deadlines and retries. */
#pragma once

#include "kube/transport/transport.h"

struct sv_http_batch {
	struct sv_exchange *exchanges;
	size_t count;
	/* For watches: all run at once, and end without error at this sv_monotonic_ms(). */
	int64_t until_ms;
	bool stop; /* set by a stream to end the batch now */
};

/* A 404 is SV_SERVER_ERROR here: only the caller can tell whether it proves anything. */
void sv_http_run(struct sv_api *api, struct sv_http_batch *batch);
void sv_http_free(struct sv_http *http);
