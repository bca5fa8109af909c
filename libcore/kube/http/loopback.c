#include "kube/http/loopback.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"

enum {
	KEY_BYTES = 16,
	REQUEST_LIMIT = 16 << 10,
	PATIENCE_MS = 20000,
	HTTP_FORBIDDEN = 403,
};

static void keep_private_and_unblocked(int descriptor)
{
	fcntl(descriptor, F_SETFD, FD_CLOEXEC);
	fcntl(descriptor, F_SETFL, O_NONBLOCK);
}

bool sv_loopback_open(struct sv_loopback *server, struct sv_error *err)
{
	unsigned char key[KEY_BYTES];
	if (RAND_bytes(key, sizeof(key)) != 1)
		return sv_fail(err, SV_IO, "the system gives no random bytes");
	struct sockaddr_in address = {.sin_family = AF_INET,
				      .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
	socklen_t size = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) != 0 ||
	    listen(listener, SOMAXCONN) != 0 ||
	    getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
		sv_file_error(err, "listen on", "127.0.0.1");
		if (listener >= 0)
			close(listener);
		return false;
	}
	keep_private_and_unblocked(listener);
	sv_auto_free char *path = sv_hex(key, sizeof(key));
	*server = (struct sv_loopback){
		listener, sv_format("http://127.0.0.1:%u/%s", ntohs(address.sin_port), path)};
	return true;
}

void sv_loopback_close(struct sv_loopback *server)
{
	if (server->url)
		close(server->socket);
	free(server->url);
	server->url = NULL;
}

static bool await(int connection, short event, int64_t deadline_ms)
{
	int64_t left = deadline_ms - sv_monotonic_ms();
	return left > 0 &&
	       (poll(&(struct pollfd){connection, event}, 1, (int)left) > 0 || errno == EINTR);
}

static bool receive(int connection, struct sv_buffer *request)
{
	int64_t deadline = sv_monotonic_ms() + PATIENCE_MS;
	while (!sv_contains(sv_buffer_peek(request), "\r\n\r\n")) {
		if (request->length > REQUEST_LIMIT || !await(connection, POLLIN, deadline))
			return false;
		ssize_t got =
			read(connection, sv_buffer_reserve(request, REQUEST_LIMIT), REQUEST_LIMIT);
		if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
			return false;
		sv_buffer_set_length(request, request->length + (got > 0 ? (size_t)got : 0));
	}
	return true;
}

static void transmit(int connection, const char *text)
{
	int64_t deadline = sv_monotonic_ms() + PATIENCE_MS;
	for (size_t left = strlen(text); left && await(connection, POLLOUT, deadline);) {
		ssize_t put = write(connection, text, left);
		if (put < 0 && errno != EAGAIN && errno != EINTR)
			return;
		text += put > 0 ? put : 0;
		left -= put > 0 ? (size_t)put : 0;
	}
}

/* NULL unless the request is a GET below the server's own path. */
static json_t *steps_of(const struct sv_loopback *server, const char *request)
{
	sv_auto_free char *start = sv_format("GET %s/", strrchr(server->url, '/'));
	size_t length = strlen(start);
	if (strlen(request) < length || CRYPTO_memcmp(request, start, length) != 0)
		return NULL;
	sv_auto_free char *path = sv_copy_bytes(request + length, strcspn(request + length, " ?"));
	json_t *steps = sv_json_split(path, '/');
	sv_json_each(step, steps) {
		char *decoded = curl_easy_unescape(NULL, json_string_value(step), 0, NULL);
		if (!decoded)
			sv_out_of_memory();
		json_string_set(step, decoded);
		curl_free(decoded);
	}
	return steps;
}

static void answer(const struct sv_loopback *server, int connection, sv_loopback_handler *handle,
		   void *context)
{
	sv_auto_buffer request = {0};
	if (!receive(connection, &request))
		return;
	const char *head = sv_buffer_peek(&request);
	json_auto_t *steps = steps_of(server, head);
	struct sv_loopback_reply reply =
		steps ? handle(context, steps, head)
		      : (struct sv_loopback_reply){HTTP_FORBIDDEN, "text/plain", sv_copy("")};
	sv_auto_free char *body = reply.body;
	sv_auto_free char *preface =
		sv_format("HTTP/1.1 %d \r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
			  "Connection: close\r\n\r\n",
			  reply.status, reply.content_type, strlen(body));
	transmit(connection, preface);
	transmit(connection, body);
}

void sv_loopback_serve(const struct sv_loopback *server, sv_loopback_handler *handle, void *context)
{
	int connection = accept(server->socket, NULL, NULL);
	if (connection < 0)
		return;
	keep_private_and_unblocked(connection);
	answer(server, connection, handle, context);
	close(connection);
}
