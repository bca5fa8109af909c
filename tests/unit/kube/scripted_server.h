/* A loopback HTTP server that gives prepared replies in turn, for faults that real ones hide. */
#pragma once

#include "kube/api.h"

/* In place of a reply: say nothing until the client leaves; or close at once. */
#define STALL "stall"
#define HANG_UP ""
/* A reply ending in this goes on with spaces for as long as the client listens. */
#define TRICKLE "\a"

#define REPLY(status, body) "HTTP/1.1 " #status " X\r\nConnection: close\r\n\r\n" body

struct scripted_server;

/*
 * Aggregated discovery of ConfigMaps, Secrets, Namespaces and a stale metrics group is answered
 * apart from `replies`, which ends with NULL, unless `legacy`. In replies, ' stands for ".
 */
struct scripted_server *scripted_server_start(const char *const *replies, bool legacy,
					      struct sv_api_options options);
void scripted_server_stop(struct scripted_server *server);
SV_DEFINE_CLEANUP(struct scripted_server, scripted_server_stop)

#define SERVE(name, options, ...)                                                                  \
	sv_auto(scripted_server_stopp) struct scripted_server *name =                              \
		scripted_server_start((const char *const[]){__VA_ARGS__, NULL}, false, options)

struct sv_api *scripted_api_peek(const struct scripted_server *server);
/* The requests that took a prepared reply, head and body; "" past the last. */
const char *scripted_request_peek(struct scripted_server *server, size_t index);
