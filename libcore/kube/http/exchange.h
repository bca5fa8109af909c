/* One HTTP request and its reply. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "doc/json.h"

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
	/* Optional: does a little deferred work between transfers. True if more is left. */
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
	const json_t *confidential; /* the body, if errors and warnings must not quote it */
	size_t limit;               /* 0: SV_HTTP_REPLY_LIMIT */
	const struct sv_stream *stream;
	void *context;

	/* Results. */
	int status;
	struct sv_buffer reply;
	json_t *refusal; /* the Status that came with an error */
	struct sv_error error;
};

/* The reply as a JSON object; otherwise NULL, with the exchange's error set. */
json_t *sv_exchange_object(struct sv_exchange *exchange);
void sv_exchange_clear(struct sv_exchange *exchange);
