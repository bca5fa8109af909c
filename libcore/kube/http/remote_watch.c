#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "kube/http/attempt.h"
#include "kube/http/exchange.h"
#include "kube/http/http.h"
#include "kube/http/remote.h"
#include "kube/transport/path.h"

struct watcher {
	const struct sv_listing *listing;
	size_t index;
	const struct sv_watching *watch;
	struct sv_http_batch *batch;
	struct sv_buffer line;
	struct sv_error *failure; /* of the whole watch */
};

static void begin(struct sv_exchange *exchange)
{
	struct watcher *watcher = exchange->context;
	sv_auto_free char *seconds = sv_format("%d", SV_HTTP_WATCH_SECONDS);
	sv_buffer_clear(&watcher->line);
	sv_remote_set_list_path(&exchange->path, watcher->listing);
	sv_path_add_query(&exchange->path, "watch", "true");
	sv_path_add_query(&exchange->path, "allowWatchBookmarks", "true");
	sv_path_add_query(&exchange->path, "timeoutSeconds", seconds);
	sv_path_add_query(&exchange->path, "resourceVersion",
			  watcher->listing->list->resource_version);
}

static void take_event(struct watcher *watcher, struct sv_error *err)
{
	const struct sv_listing *listing = watcher->listing;
	json_auto_t *event = sv_json_parse(watcher->line.data, watcher->line.length, err);
	json_t *object = sv_at(event, "object");
	const char *type = sv_text_at(event, "type");
	const char *version = sv_text_at(object, "metadata", "resourceVersion");
	if (sv_equal(type, "ERROR")) {
		sv_status_error((int)sv_integer_at(object, "code"), sv_text_at(object, "message"),
				err);
		return;
	}
	if (!*version || !sv_one_of(type, "ADDED", "MODIFIED", "DELETED", "BOOKMARK")) {
		sv_error_set(err, SV_SERVER_ERROR, "the watch of %s sent a malformed event",
			     listing->kind->resource);
		return;
	}
	free(listing->list->resource_version);
	listing->list->resource_version = sv_copy(version);
	if (sv_equal(type, "BOOKMARK"))
		return;
	sv_api_admit(listing->api, listing->kind, object, listing->list->metadata_only);
	if (listing->list->skip_managed_fields)
		json_object_del(sv_at(object, "metadata"), "managedFields");
	watcher->batch->stop =
		!watcher->watch->each(watcher->watch->context, watcher->index, type, object);
}

static void receive(struct sv_exchange *exchange, const char *bytes, size_t length)
{
	struct watcher *watcher = exchange->context;
	while (length && !exchange->error.code && !watcher->batch->stop) {
		const char *newline = memchr(bytes, '\n', length);
		size_t taken = newline ? (size_t)(newline - bytes) + 1 : length;
		sv_buffer_add_bytes(&watcher->line, bytes, taken);
		bytes += taken;
		length -= taken;
		if (!newline)
			return;
		if (watcher->line.length > 1)
			take_event(watcher, &exchange->error);
		sv_buffer_set_length(&watcher->line, 0);
	}
}

static bool resume(struct sv_exchange *exchange)
{
	struct watcher *watcher = exchange->context;
	if (exchange->error.code && !watcher->batch->stop) {
		sv_error_copy(watcher->failure, &exchange->error);
		watcher->batch->stop = true;
	}
	return !watcher->batch->stop;
}

bool sv_remote_watch(struct sv_api *api, struct sv_listing *listings, size_t count,
		     const struct sv_watching *watch, struct sv_error *err)
{
	static const struct sv_stream events = {begin, receive, resume};
	sv_auto_error failure = {0};
	sv_auto_free struct watcher *watchers = sv_alloc(count, sizeof(*watchers));
	sv_auto_free struct sv_exchange *exchanges = sv_alloc(count, sizeof(*exchanges));
	struct sv_http_batch batch = {exchanges, count, sv_monotonic_ms() + watch->timeout_ms};
	for (size_t i = 0; i < count; i++) {
		watchers[i] = (struct watcher){&listings[i], i, watch, &batch, .failure = &failure};
		exchanges[i] = (struct sv_exchange){.limit = SV_HTTP_DOWNLOAD_LIMIT,
						    .stream = &events,
						    .context = &watchers[i]};
		if (listings[i].list->metadata_only)
			exchanges[i].accept = SV_ACCEPT_METADATA("PartialObjectMetadata");
	}
	sv_http_run(api, &batch);
	for (size_t i = 0; i < count; i++) {
		sv_buffer_clear(&watchers[i].line);
		sv_exchange_clear(&exchanges[i]);
	}
	return !failure.code || sv_fail_from(err, &failure);
}
