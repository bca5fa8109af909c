#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "kube/api.h"
#include "kube/startup.h"
#include "kube/transport/transport.h"
#include "scripted_server.h"

#define RESOURCE(plural, kind, scope)                                                              \
	"{'resource':'" plural "','responseKind':{'kind':'" kind "'},'scope':'" scope "',"         \
	"'verbs':['list']}"
#define CONFIG_MAPS RESOURCE("configmaps", "ConfigMap", "Namespaced")
#define SECRETS RESOURCE("secrets", "Secret", "Namespaced")
#define NAMESPACES RESOURCE("namespaces", "Namespace", "Cluster")

enum {
	CHUNK = 4096,
	POLL_MS = 10,
};

static const char core[] =
	REPLY(200, "{'items':[{'versions':[{'version':'v1','resources':[" CONFIG_MAPS "," SECRETS
		   "," NAMESPACES "]}]}]}");
static const char groups[] =
	REPLY(200, "{'items':[{'metadata':{'name':'metrics.k8s.io'},"
		   "'versions':[{'version':'v1beta1','freshness':'Stale'}]}]}");
static const char legacy_core[] = REPLY(200, "{'versions':['v1']}");
static const char legacy_groups[] =
	REPLY(200, "{'groups':[{'preferredVersion':{'groupVersion':'a.io/v2'},'versions':["
		   "{'groupVersion':'a.io/v1'},{'groupVersion':'a.io/v2'}]},"
		   "{'versions':[{'groupVersion':'dead.io/v1'}]}]}");
static const char legacy_kinds[] =
	REPLY(200, "{'resources':[{'name':'things/status','kind':'Thing'},"
		   "{'name':'things','kind':'Thing','namespaced':true,'verbs':['list']}]}");

struct scripted_server {
	const char *const *replies;
	bool legacy;
	int listener;
	atomic_bool stopping;
	pthread_t thread;
	pthread_mutex_t lock;
	json_t *requests;
	struct sv_endpoint *endpoint;
	struct sv_api *api;
};

static bool is_whole(const char *request)
{
	const char *body = strstr(request, "\r\n\r\n");
	const char *header = strstr(request, "Content-Length:");
	return body && (!header || strlen(body + 4) == strtoul(strchr(header, ' '), NULL, 10));
}

static bool receive(int peer, struct sv_buffer *into)
{
	ssize_t got = read(peer, sv_buffer_reserve(into, CHUNK), CHUNK);
	sv_buffer_set_length(into, into->length + (got > 0 ? (size_t)got : 0));
	return got > 0;
}

static const char *reply_to(struct scripted_server *server, const char *request)
{
	if (sv_starts(request, "GET /api "))
		return server->legacy ? legacy_core : core;
	if (sv_starts(request, "GET /apis "))
		return server->legacy ? legacy_groups : groups;
	if (server->legacy)
		return sv_contains(request, "dead.io") ? REPLY(500, "") : legacy_kinds;
	pthread_mutex_lock(&server->lock);
	json_array_append_new(server->requests, json_string(request));
	pthread_mutex_unlock(&server->lock);
	return *server->replies ? *server->replies++ : REPLY(418, "off the script");
}

static void answer(struct scripted_server *server, int peer)
{
	sv_auto_buffer request = {0};
	while (!is_whole(sv_buffer_peek(&request)))
		if (!receive(peer, &request))
			return;
	sv_auto_free char *reply = sv_copy(reply_to(server, request.data));
	while (sv_equal(reply, STALL))
		if (!receive(peer, &request))
			return;
	for (char *quote = reply; (quote = strchr(quote, '\''));)
		*quote = '"';
	bool open = write(peer, reply, strcspn(reply, TRICKLE)) > 0;
	while (open && sv_ends(reply, TRICKLE) && sv_sleep_ms(POLL_MS, &server->stopping))
		open = write(peer, " ", 1) > 0;
}

static void *serve(void *context)
{
	struct scripted_server *server = context;
	while (!server->stopping) {
		if (poll(&(struct pollfd){server->listener, POLLIN}, 1, POLL_MS) <= 0)
			continue;
		int peer = accept(server->listener, NULL, NULL);
		if (peer < 0)
			continue;
		answer(server, peer);
		close(peer);
	}
	return NULL;
}

struct scripted_server *scripted_server_start(const char *const *replies, bool legacy,
					      struct sv_api_options options)
{
	sv_startup();
	struct scripted_server *server = sv_alloc(1, sizeof(*server));
	*server = (struct scripted_server){replies, legacy, socket(AF_INET, SOCK_STREAM, 0),
					   .requests = json_array()};
	struct sockaddr_in address = {.sin_family = AF_INET,
				      .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
	socklen_t size = sizeof(address);
	if (server->listener < 0 || bind(server->listener, (struct sockaddr *)&address, size) ||
	    listen(server->listener, SOMAXCONN) ||
	    getsockname(server->listener, (struct sockaddr *)&address, &size))
		abort();
	pthread_mutex_init(&server->lock, NULL);
	pthread_create(&server->thread, NULL, serve, server);

	json_auto_t *flags =
		json_pack("{ss ss so}", "kubeconfig", "/dev/null", "token", "not-in-the-clear",
			  "server", sv_json_format("http://127.0.0.1:%d", ntohs(address.sin_port)));
	sv_auto_error err = {0};
	server->endpoint = sv_endpoint_load(flags, NULL, &err);
	server->api = sv_api_open(server->endpoint, &options);
	return server;
}

void scripted_server_stop(struct scripted_server *server)
{
	sv_api_close(server->api);
	sv_endpoint_free(server->endpoint);
	server->stopping = true;
	pthread_join(server->thread, NULL);
	close(server->listener);
	json_decref(server->requests);
	free(server);
}

struct sv_api *scripted_api_peek(const struct scripted_server *server)
{
	return server->api;
}

const char *scripted_request_peek(struct scripted_server *server, size_t index)
{
	pthread_mutex_lock(&server->lock);
	const char *request = sv_json_text_peek(json_array_get(server->requests, index));
	pthread_mutex_unlock(&server->lock);
	return request;
}
