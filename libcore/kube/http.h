/* Overlapping HTTP requests on one connection, with credentials, deadlines and retries. */
#pragma once

#include "kube/transport.h"

#define SV_HTTP_TIMEOUT_MS 15000
#define SV_HTTP_REPLY_LIMIT ((size_t)32 << 20)
#define SV_HTTP_DOWNLOAD_LIMIT ((size_t)256 << 20)
/* How long a server is asked to keep one watch open. */
#define SV_HTTP_WATCH_SECONDS 30

struct sv_exchange;

/* For replies that are consumed as they come. These never run inside libcurl. */
struct sv_stream {
	/* Before each attempt; sets the path. */
	void (*begin)(struct sv_exchange *exchange);
	/* The next part of a successful reply. Setting the error ends the attempt. */
	void (*receive)(struct sv_exchange *exchange, const char *bytes, size_t length);
	/* After the last attempt, good or bad. True sends the exchange again. */
	bool (*again)(struct sv_exchange *exchange);
	/* Optional: a little of the work that can wait for the network. True if more is left. */
	bool (*work)(struct sv_exchange *exchange);
};

struct sv_exchange {
	const char *method; /* NULL: GET */
	struct sv_buffer path;
	const char *accept; /* NULL: JSON */
	const char *content_type;
	char *body;
	bool writes;                /* never repeated unless the server says that it did nothing */
	bool quiet;                 /* the server's warnings are dropped */
	const json_t *confidential; /* what was sent, if the server is not to be heard quoting it */
	size_t limit;               /* 0: SV_HTTP_REPLY_LIMIT */
	const struct sv_stream *stream;
	void *context;

	/* Results. */
	int status;
	struct sv_buffer reply;
	json_t *refusal; /* the Status that came with an error */
	struct sv_error error;
};

struct sv_batch {
	struct sv_exchange *exchanges;
	size_t count;
	/* For watches: all run at once, and end without error at this sv_monotonic_ms(). */
	int64_t until_ms;
	bool stop; /* set by a stream to end the batch now */
};

/* A 404 is SV_SERVER_ERROR here: only the caller can tell whether it proves anything. */
void sv_http_run(struct sv_api *api, struct sv_batch *batch);
void sv_http_free(struct sv_http *http);

/* The reply as a JSON object; otherwise NULL, with the exchange's error set. */
json_t *sv_exchange_object(struct sv_exchange *exchange);
void sv_exchange_clear(struct sv_exchange *exchange);
