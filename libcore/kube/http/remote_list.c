/*
 * Paging. Items are cut out as they arrive but parsed only when the network has nothing for us, so
 * the request for the next page is on its way while this one is parsed.
 */
#include "base/text.h"
#include "doc/json_text.h"
#include "kube/http/exchange.h"
#include "kube/http/http.h"
#include "kube/http/remote.h"
#include "kube/http/splitter.h"
#include "kube/transport/path.h"

#define PAGE_SIZE_TEXT "500"

enum {
	BACKLOG_BYTES = 4 << 20,
	SLICE_BYTES = 128 << 10,
	PAGES_LIMIT = 10000,
	OBJECTS_LIMIT = 1000000,
	RESTARTS = 3,
};

struct pending {
	struct pending *next;
	size_t length;
	char text[];
};

struct pager {
	const struct sv_listing *listing;
	struct sv_splitter splitter;
	struct pending *first, **last;
	size_t backlog;
	json_t *seen; /* a page that is retried, or a list that restarts, repeats objects */
	char *token;
	int pages, restarts;
};

void sv_remote_set_list_path(struct sv_buffer *path, const struct sv_listing *listing)
{
	sv_buffer_clear(path);
	sv_path_add_collection(path, listing->kind, listing->namespace);
	sv_path_add_query(path, "labelSelector", listing->list->label_selector);
	sv_path_add_query(path, "fieldSelector", listing->list->field_selector);
}

/* False for an object that was seen before, and for one that sets the list's error. */
static bool is_new(struct pager *pager, const char *namespace, const char *name)
{
	struct sv_error *err = &pager->listing->list->error;
	const char *resource = pager->listing->kind->resource;
	if (!*name)
		return sv_fail(err, SV_SERVER_ERROR, "the list of %s holds a malformed object",
			       resource);
	sv_auto_free char *key = sv_format("%s/%s", namespace, name);
	if (json_object_get(pager->seen, key))
		return false;
	json_object_set_new_nocheck(pager->seen, key, json_true());
	return json_object_size(pager->seen) <= OBJECTS_LIMIT ||
	       sv_fail(err, SV_LIMIT, "there are more %s than the limit of %d", resource,
		       OBJECTS_LIMIT);
}

static json_t *pick_metadata(const struct pending *item, const char *key)
{
	return sv_json_pick(item->text, item->length, (const char *const[]){"metadata", key, NULL});
}

static void deliver_packed(struct pager *pager, const struct pending *item)
{
	const struct sv_list *list = pager->listing->list;
	json_auto_t *namespace = pick_metadata(item, "namespace");
	json_auto_t *name = pick_metadata(item, "name");
	struct sv_packed object = {sv_json_text_peek(namespace), sv_json_text_peek(name),
				   item->text, item->length};
	json_auto_t *source = sv_json_pick(
		item->text, item->length,
		(const char *const[]){"metadata", "annotations", SV_SOURCE_STAMP, NULL});
	sv_secrets_add_url(pager->listing->api->options.secrets, sv_json_text_peek(source));
	if (is_new(pager, object.namespace, object.name))
		list->each_packed(list->context, &object);
}

static void deliver_parsed(struct pager *pager, const struct pending *item)
{
	struct sv_error *err = &pager->listing->list->error;
	const char *omitted = pager->listing->skip_managed_fields ? "managedFields" : NULL;
	bool outlined = pager->listing->list->outline_managed_fields &&
			!pager->listing->api->options.recorder;
	json_auto_t *object =
		outlined ? sv_json_parse_outlining(item->text, item->length, "fieldsV1", err)
			 : sv_json_parse_without(item->text, item->length, omitted, err);
	if (is_new(pager, sv_object_namespace(object), sv_object_name(object)))
		sv_listing_deliver(pager->listing, object);
}

static void parse_down_to(struct pager *pager, size_t backlog)
{
	while (pager->first && pager->backlog > backlog) {
		sv_auto_free struct pending *item = pager->first;
		pager->first = item->next;
		if (!pager->first)
			pager->last = &pager->first;
		pager->backlog -= item->length;
		if (!pager->listing->list->error.code)
			(pager->listing->packed ? deliver_packed : deliver_parsed)(pager, item);
	}
}

static void enqueue(void *context, const char *text, size_t length)
{
	struct pager *pager = context;
	struct pending *item = sv_resize(NULL, 1, sizeof(*item) + length + 1);
	*item = (struct pending){NULL, length};
	memcpy(item->text, text, length + 1);
	*pager->last = item;
	pager->last = &item->next;
	pager->backlog += length;
	parse_down_to(pager, BACKLOG_BYTES);
}

static bool parse_slice(struct sv_exchange *exchange)
{
	struct pager *pager = exchange->context;
	parse_down_to(pager, pager->backlog > SLICE_BYTES ? pager->backlog - SLICE_BYTES : 0);
	return pager->first != NULL;
}

static void begin_page(struct sv_exchange *exchange)
{
	struct pager *pager = exchange->context;
	sv_splitter_reset(&pager->splitter);
	sv_remote_set_list_path(&exchange->path, pager->listing);
	sv_path_add_query(&exchange->path, "limit", PAGE_SIZE_TEXT);
	sv_path_add_query(&exchange->path, "continue", pager->token);
}

static void receive(struct sv_exchange *exchange, const char *bytes, size_t length)
{
	struct pager *pager = exchange->context;
	if (pager->listing->list->error.code)
		sv_error_copy(&exchange->error, &pager->listing->list->error);
	else
		sv_splitter_feed(&pager->splitter, bytes, length, &exchange->error);
}

/*
 * Starts from the first page: the token that comes with a 410 would skip what was created
 * meanwhile. Objects given to `each` cannot be taken back, so such a list keeps its old
 * resourceVersion, and a watch from that says to list again.
 */
static void restart(struct pager *pager)
{
	struct sv_list *list = pager->listing->list;
	parse_down_to(pager, 0);
	free(pager->token);
	pager->token = NULL;
	if (list->each)
		return;
	json_array_clear(list->items);
	json_object_clear(pager->seen);
	free(list->resource_version);
	list->resource_version = NULL;
}

static bool turn_page(struct pager *pager, struct sv_error *err)
{
	struct sv_list *list = pager->listing->list;
	json_auto_t *page = sv_splitter_finish(&pager->splitter, err);
	const char *token = sv_text_at(page, "metadata", "continue");
	if (page && !list->resource_version)
		list->resource_version = sv_copy(sv_text_at(page, "metadata", "resourceVersion"));
	if (!*token)
		return false;
	if (sv_equal(token, pager->token) || ++pager->pages == PAGES_LIMIT)
		return sv_fail(err, SV_SERVER_ERROR, "the server's pages of %s never end",
			       pager->listing->kind->resource);
	free(pager->token);
	pager->token = sv_copy(token);
	return true;
}

static bool next_page(struct sv_exchange *exchange)
{
	struct pager *pager = exchange->context;
	struct sv_error *outcome = &pager->listing->list->error;
	if (exchange->error.code == SV_EXPIRED && pager->restarts++ < RESTARTS) {
		restart(pager);
		return true;
	}
	bool more = !exchange->error.code && turn_page(pager, &exchange->error);
	sv_splitter_reset(&pager->splitter);
	if (exchange->error.code && !outcome->code) {
		sv_error_copy(outcome, &exchange->error);
		if (outcome->code == SV_SERVER_ERROR || outcome->code == SV_EXPIRED)
			sv_error_set(outcome, SV_SERVER_ERROR, "cannot list %s: %s",
				     pager->listing->kind->resource, outcome->text);
	}
	return more && !outcome->code;
}

void sv_remote_list(struct sv_api *api, struct sv_listing *listings, size_t count)
{
	static const struct sv_stream paging = {begin_page, receive, next_page, parse_slice};
	sv_auto_free struct pager *pagers = sv_alloc(count, sizeof(*pagers));
	sv_auto_free struct sv_exchange *exchanges = sv_alloc(count, sizeof(*exchanges));
	for (size_t i = 0; i < count; i++) {
		struct pager *pager = &pagers[i];
		*pager = (struct pager){&listings[i],
					{enqueue, pager},
					.last = &pager->first,
					.seen = json_object()};
		exchanges[i] = (struct sv_exchange){
			.limit = SV_HTTP_DOWNLOAD_LIMIT, .stream = &paging, .context = pager};
		/* Listing every kind would warn of each deprecated one. */
		exchanges[i].quiet = listings[i].list->metadata_only;
		if (listings[i].list->metadata_only)
			exchanges[i].accept = SV_ACCEPT_METADATA("PartialObjectMetadataList");
	}
	sv_http_run(api, &(struct sv_http_batch){exchanges, count});
	for (size_t i = 0; i < count; i++) {
		json_decref(pagers[i].seen);
		free(pagers[i].token);
		sv_exchange_clear(&exchanges[i]);
	}
}
