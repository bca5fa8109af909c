#include "kube/http/http.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/masking/quoted.h"
#include "kube/http/attempt.h"
#include "kube/http/exchange.h"

enum {
	STREAMS_IN_FLIGHT = 32,    /* over HTTP/2 */
	CONNECTIONS_IN_FLIGHT = 8, /* over HTTP/1 */
	POLL_MS = 100,
	LOST_END_MS = 1000,
	DEADLINES_PER_REPLY = 4, /* for a reply that trickles, or is put off again and again */
	RETRIES = 2,
	BACKOFF_MS = 100,
	POSTPONEMENTS = 10,
	REWATCH_MS = 250,
	WARNINGS_KEPT = 100,
	RETRY_LOG_LEVEL = 2,
};

struct sv_http {
	CURLM *multi;
	struct sv_identity identity;
	/* Deadlines count only time spent on the network, not on parsing or at a login prompt. */
	int64_t waited_ms;
	int64_t first_stall_ms; /* since the server last spoke, or -1 */
	int64_t resume_ms;      /* from Retry-After, by the monotonic clock */
	bool heard;
	bool multiplexes;
	bool only_http1;
	json_t *warned;
};

/* Holds an exchange from its first attempt until nothing is left to do for it. */
struct http_slot {
	struct sv_attempt attempt;
	bool settled;
	bool lost_end;
	int64_t started_ms, heard_ms; /* by sv_http.waited_ms */
	int64_t resume_ms;
	struct tries {
		int failures, postponements;
		int64_t postponed_ms;
		bool reauthenticated;
	} tries;
};

struct batch_run {
	struct sv_api *api;
	struct sv_http *http;
	struct sv_http_batch *batch;
	struct http_slot *slots;
	size_t slot_count, next;
	long timeout_ms;
};

void sv_http_free(struct sv_http *http)
{
	if (!http)
		return;
	curl_multi_cleanup(http->multi);
	sv_identity_clear(&http->identity);
	json_decref(http->warned);
	free(http);
}

static struct sv_credential *credential_peek(const struct batch_run *run)
{
	const struct sv_server *server = run->api->endpoint->backend;
	return server->credential;
}

static bool is_cancelled(const struct batch_run *run)
{
	return run->api->options.cancelled && *run->api->options.cancelled;
}

/*
 * Before 8.1, libcurl can miss the end of an HTTP/2 reply, and then waits for it in vain. That is
 * rare, and HTTP/1.1 takes far more round trips. So a connection changes to HTTP/1.1 only when a
 * reply stalls, to repeat that request, or before a write, which cannot be repeated.
 */
static bool curl_loses_ends(void)
{
	return curl_version_info(CURLVERSION_NOW)->version_num < CURL_VERSION_BITS(8, 1, 0);
}

static bool may_have_lost_end(const struct batch_run *run, const struct http_slot *slot)
{
	int64_t silence = run->http->waited_ms - slot->heard_ms;
	return (silence > LOST_END_MS || silence > run->timeout_ms / 2) &&
	       slot->attempt.exchange->status && !run->batch->until_ms &&
	       sv_attempt_is_http2(&slot->attempt) && curl_loses_ends();
}

/* Fails further requests at once, for one timeout only, so that --wait sees the server return. */
static void declare_outage(const struct batch_run *run, const struct sv_error *cause)
{
	struct sv_endpoint *endpoint = run->api->endpoint;
	pthread_mutex_lock(&endpoint->outage_lock);
	sv_error_copy(&endpoint->outage, cause);
	endpoint->outage_until_ms = sv_monotonic_ms() + run->timeout_ms;
	pthread_mutex_unlock(&endpoint->outage_lock);
}

static bool may_send(const struct batch_run *run, struct sv_error *err)
{
	struct sv_api *api = run->api;
	if (is_cancelled(run))
		return sv_fail(err, SV_CANCELLED, "interrupted");
	pthread_mutex_lock(&api->endpoint->outage_lock);
	bool down = sv_monotonic_ms() < api->endpoint->outage_until_ms;
	if (down)
		sv_error_copy(err, &api->endpoint->outage);
	pthread_mutex_unlock(&api->endpoint->outage_lock);
	return !down && sv_credential_update(credential_peek(run), &run->http->identity,
					     api->options.secrets, api->options.cancelled, err);
}

static void settle(const struct batch_run *run, struct http_slot *slot)
{
	struct sv_exchange *exchange = slot->attempt.exchange;
	slot->settled = !exchange->stream || !exchange->stream->again(exchange);
	slot->tries = (struct tries){0};
	slot->resume_ms = run->batch->until_ms ? sv_monotonic_ms() + REWATCH_MS : 0;
}

static void send_attempt(const struct batch_run *run, struct http_slot *slot)
{
	struct sv_exchange *exchange = slot->attempt.exchange;
	exchange->status = 0;
	sv_buffer_clear(&exchange->reply);
	sv_error_clear(&exchange->error);
	json_decref(exchange->refusal);
	exchange->refusal = NULL;
	if (exchange->stream)
		exchange->stream->begin(exchange);
	if (!may_send(run, &exchange->error)) {
		settle(run, slot);
		return;
	}
	slot->started_ms = slot->heard_ms = run->http->waited_ms;
	run->http->only_http1 |= slot->lost_end || (exchange->writes && curl_loses_ends());
	slot->lost_end = false;
	sv_attempt_open(&slot->attempt, &run->http->identity, run->http->only_http1);
	if (curl_multi_add_handle(run->http->multi, slot->attempt.handle) != CURLM_OK) {
		slot->attempt.ended = true;
		slot->attempt.result = CURLE_FAILED_INIT;
	}
}

static void withdraw(const struct batch_run *run, struct http_slot *slot)
{
	if (slot->attempt.handle)
		curl_multi_remove_handle(run->http->multi, slot->attempt.handle);
	sv_attempt_close(&slot->attempt);
}

static bool postpone(const struct batch_run *run, struct http_slot *slot)
{
	const struct sv_exchange *exchange = slot->attempt.exchange;
	curl_off_t seconds = 0;
	curl_easy_getinfo(slot->attempt.handle, CURLINFO_RETRY_AFTER, &seconds);
	if (exchange->status != 429 && (exchange->status < 500 || seconds <= 0 || exchange->writes))
		return false;
	int64_t budget_ms =
		DEADLINES_PER_REPLY * (int64_t)run->timeout_ms - slot->tries.postponed_ms;
	seconds = seconds > 0 ? seconds : 1;
	if (seconds > budget_ms / 1000 || slot->tries.postponements++ == POSTPONEMENTS)
		return false;
	slot->tries.postponed_ms += seconds * 1000;
	slot->resume_ms = sv_monotonic_ms() + seconds * 1000;
	if (exchange->status == 429)
		run->http->resume_ms = slot->resume_ms;
	return true;
}

static bool retry(const struct batch_run *run, struct http_slot *slot)
{
	const struct sv_attempt *attempt = &slot->attempt;
	const struct sv_exchange *exchange = attempt->exchange;
	bool refused = exchange->status == 401;
	bool renewed = exchange->status &&
		       sv_credential_report(credential_peek(run), attempt->issue, refused);
	if (refused && renewed && !slot->tries.reauthenticated)
		return slot->tries.reauthenticated = true;
	if (!exchange->error.code || exchange->error.code == SV_CANCELLED)
		return false;
	if (slot->lost_end || postpone(run, slot))
		return true;
	if (exchange->writes || !sv_attempt_is_transient(attempt) ||
	    slot->tries.failures == RETRIES)
		return false;
	slot->resume_ms = sv_monotonic_ms() + (BACKOFF_MS << slot->tries.failures++);
	return true;
}

static void pass_on_warnings(const struct batch_run *run, const struct sv_attempt *attempt)
{
	json_t *warned = run->http->warned;
	sv_json_each(warning, attempt->warnings) {
		const char *text = sv_json_text_peek(warning);
		if (json_array_size(warned) == WARNINGS_KEPT || sv_json_has_text(warned, text))
			continue;
		sv_json_add_unique(warned, text);
		const json_t *sent = attempt->exchange->confidential;
		sv_auto_free char *masked = sent ? sv_mask_message_about(sent, text) : NULL;
		sv_api_log(run->api, 0, "%s", sv_or(masked, text));
	}
}

static void conclude(const struct batch_run *run, struct http_slot *slot)
{
	struct sv_attempt *attempt = &slot->attempt;
	const struct sv_exchange *exchange = attempt->exchange;
	run->http->multiplexes |= sv_attempt_is_http2(attempt);
	sv_attempt_conclude(attempt);
	if (!exchange->quiet)
		pass_on_warnings(run, attempt);
	bool again = retry(run, slot);
	if (!again && sv_attempt_never_connected(attempt))
		declare_outage(run, &exchange->error);
	withdraw(run, slot);
	if (again)
		sv_api_log(run->api, RETRY_LOG_LEVEL, "trying %s again: %s",
			   sv_buffer_peek(&exchange->path), exchange->error.text);
	else
		settle(run, slot);
}

static bool has_answered(const struct batch_run *run)
{
	return run->http->heard || run->api->discovery;
}

/* One stalled request may be a dead aggregated API; a second in a row is a dead server. */
static void report_silence(const struct batch_run *run, struct http_slot *slot, int64_t patience_ms)
{
	struct sv_http *http = run->http;
	struct sv_error *err = &slot->attempt.exchange->error;
	sv_error_set(
		err, SV_UNREACHABLE,
		"no answer from %s within %g s; check the network and that the cluster is up, or "
		"raise --request-timeout",
		run->api->endpoint->server, (double)patience_ms / 1000);
	if (http->first_stall_ms < 0)
		http->first_stall_ms = http->waited_ms;
	if (!has_answered(run) || slot->started_ms >= http->first_stall_ms)
		declare_outage(run, err);
}

static void check_deadlines(const struct batch_run *run, struct http_slot *slot)
{
	struct sv_exchange *exchange = slot->attempt.exchange;
	int64_t now = run->http->waited_ms;
	int64_t grace = run->batch->until_ms && exchange->status ? SV_HTTP_WATCH_SECONDS * 1000 : 0;
	int64_t whole = DEADLINES_PER_REPLY * (int64_t)run->timeout_ms + grace;
	/* The default timeout is short, for dead clusters; one that has answered may be busy. */
	bool lenient = run->api->options.timeout_ms <= 0 && has_answered(run);
	int64_t patience = run->timeout_ms * (lenient ? 2 : 1) + grace;
	slot->lost_end = !exchange->writes && may_have_lost_end(run, slot);
	if (is_cancelled(run))
		sv_error_set(&exchange->error, SV_CANCELLED, "interrupted");
	else if (slot->lost_end)
		sv_error_set(&exchange->error, SV_SERVER_ERROR,
			     "its HTTP/2 reply did not end, so HTTP/1.1 is used from now on");
	else if (now - slot->heard_ms > patience)
		report_silence(run, slot, patience);
	else if (now - slot->started_ms > whole)
		sv_error_set(&exchange->error, SV_SERVER_ERROR,
			     "the reply did not end within %g s; raise --request-timeout",
			     (double)whole / 1000);
}

static void tend_attempt(const struct batch_run *run, struct http_slot *slot)
{
	struct sv_attempt *attempt = &slot->attempt;
	struct sv_exchange *exchange = attempt->exchange;
	if (attempt->heard) {
		attempt->heard = false;
		slot->heard_ms = run->http->waited_ms;
		run->http->heard = true;
		run->http->first_stall_ms = -1;
	}
	if (exchange->stream && exchange->status / 100 == 2 && exchange->reply.length &&
	    !exchange->error.code) {
		sv_auto_buffer part = exchange->reply;
		exchange->reply = (struct sv_buffer){0};
		exchange->stream->receive(exchange, part.data, part.length);
	}
	if (!attempt->ended && !exchange->error.code)
		check_deadlines(run, slot);
	if (attempt->ended || exchange->error.code)
		conclude(run, slot);
}

static bool is_due(const struct batch_run *run, const struct http_slot *slot)
{
	int64_t now = sv_monotonic_ms();
	return is_cancelled(run) || (now >= slot->resume_ms && now >= run->http->resume_ms);
}

/* False when the slot is empty. Clears `*idle` if there is no time to wait for the network. */
static bool tend(struct batch_run *run, struct http_slot *slot, bool *idle)
{
	struct sv_attempt *attempt = &slot->attempt;
	if (!attempt->exchange && run->next < run->batch->count)
		*slot = (struct http_slot){{run->api, &run->batch->exchanges[run->next++]}};
	if (!attempt->exchange)
		return false;
	if (attempt->handle)
		tend_attempt(run, slot);
	if (!attempt->handle && !slot->settled && !run->batch->stop && is_due(run, slot)) {
		send_attempt(run, slot);
		*idle = false;
		return true;
	}
	const struct sv_stream *stream = attempt->exchange->stream;
	bool busy = stream && stream->work && stream->work(attempt->exchange);
	if (busy || slot->settled)
		*idle = false;
	if (slot->settled && !busy)
		attempt->exchange = NULL;
	return true;
}

static void transfer(struct sv_http *http, bool idle)
{
	int64_t started = sv_monotonic_ms();
	int count = 0;
	if (idle)
		curl_multi_poll(http->multi, NULL, 0, POLL_MS, NULL);
	curl_multi_perform(http->multi, &count);
	for (CURLMsg *message; (message = curl_multi_info_read(http->multi, &count));) {
		char *owner = NULL;
		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
		struct sv_attempt *attempt = (void *)owner;
		attempt->ended = true;
		attempt->result = message->data.result;
	}
	http->waited_ms += sv_monotonic_ms() - started;
}

static bool step(struct batch_run *run)
{
	const struct sv_http_batch *batch = run->batch;
	bool wide = batch->until_ms || (run->http->multiplexes && !run->http->only_http1);
	bool active = false, idle = true;
	for (size_t i = 0; i < run->slot_count; i++)
		if (wide || i < CONNECTIONS_IN_FLIGHT || run->slots[i].attempt.exchange)
			active |= !batch->stop && tend(run, &run->slots[i], &idle);
	if (!active || batch->stop || (batch->until_ms && sv_monotonic_ms() >= batch->until_ms))
		return false;
	transfer(run->http, idle);
	return true;
}

void sv_http_run(struct sv_api *api, struct sv_http_batch *batch)
{
	if (!api->http) {
		api->http = sv_alloc(1, sizeof(*api->http));
		*api->http = (struct sv_http){curl_multi_init(), .first_stall_ms = -1,
					      .warned = json_array()};
	}
	struct batch_run run = {api, api->http, batch, .slot_count = batch->count};
	run.timeout_ms = api->options.timeout_ms > 0 ? api->options.timeout_ms : SV_HTTP_TIMEOUT_MS;
	if (!batch->until_ms && run.slot_count > STREAMS_IN_FLIGHT)
		run.slot_count = STREAMS_IN_FLIGHT;
	run.slots = sv_alloc(run.slot_count + 1, sizeof(*run.slots));
	while (step(&run))
		continue;
	for (size_t i = 0; i < run.slot_count; i++)
		withdraw(&run, &run.slots[i]);
	free(run.slots);
}
