/* One try at an exchange: a libcurl transfer, and what its outcome means. */
#pragma once

#include "kube/http/server.h"

struct sv_attempt {
	struct sv_api *api;
	struct sv_exchange *exchange;
	CURL *handle; /* NULL when nothing is in flight */
	struct curl_slist *headers;
	unsigned issue;    /* of the credential */
	bool heard;        /* set whenever bytes arrive */
	unsigned sendings; /* how often libcurl has begun to send this write */
	bool ended;
	CURLcode result;
	size_t received;
	int64_t sent_ms;
	json_t *warnings;
	char detail[CURL_ERROR_SIZE];
};

/* Prepares `handle`; `api` and `exchange` must be set. */
void sv_attempt_open(struct sv_attempt *attempt, const struct sv_identity *identity,
		     bool only_http1);
/* Sets the exchange's error from how the transfer ended, unless it has one, and logs it. */
void sv_attempt_conclude(struct sv_attempt *attempt);
/* Whether the failure is of a kind that often passes by itself. */
bool sv_attempt_is_transient(const struct sv_attempt *attempt);
bool sv_attempt_is_http2(const struct sv_attempt *attempt);
/* Whether no connection could be made at all. */
bool sv_attempt_never_connected(const struct sv_attempt *attempt);
void sv_attempt_close(struct sv_attempt *attempt);

/* The error that an HTTP status stands for; `said` is the server's explanation, or "". */
void sv_status_error(int status, const char *said, struct sv_error *err);
