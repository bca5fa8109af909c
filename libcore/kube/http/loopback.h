/*
 * An HTTP server on 127.0.0.1 for one child process. It takes only GET, and only below a random
 * path, which keeps the machine's other users out.
 */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_loopback {
	int socket;
	char *url; /* what the child is to put before its paths; NULL until it is open */
};

struct sv_loopback_reply {
	int status;
	const char *content_type;
	char *body; /* handed over */
};

/* `steps` are the decoded segments of the path. Its query is dropped. `head` is the whole request.
 */
typedef struct sv_loopback_reply sv_loopback_handler(void *context, const json_t *steps,
						     const char *head);

#define sv_auto_loopback sv_auto(sv_loopback_close) struct sv_loopback

bool sv_loopback_open(struct sv_loopback *server, struct sv_error *err);
void sv_loopback_close(struct sv_loopback *server);
/* Answers one request, if one is waiting. */
void sv_loopback_serve(const struct sv_loopback *server, sv_loopback_handler *handle,
		       void *context);
