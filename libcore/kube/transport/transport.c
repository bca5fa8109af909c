#include "kube/transport/transport.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "kube/transport/recorder.h"

struct sv_endpoint *sv_endpoint_new(const struct sv_transport *transport, void *backend,
				    const char *server, const char *namespace)
{
	struct sv_endpoint *endpoint = sv_alloc(1, sizeof(*endpoint));
	endpoint->transport = transport;
	endpoint->backend = backend;
	endpoint->server = sv_copy(server);
	endpoint->namespace = sv_copy(sv_or(namespace, "default"));
	pthread_mutex_init(&endpoint->discovery_lock, NULL);
	pthread_mutex_init(&endpoint->outage_lock, NULL);
	return endpoint;
}

void sv_api_log(const struct sv_api *api, int level, const char *format, ...)
{
	if (!api->options.log || level > api->options.verbosity)
		return;
	if (api->discreet && level == 0)
		return;
	sv_auto_free char *text = api->discreet
					  ? sv_copy("GET of an address that may come from a Secret")
					  : SV_FORMATTED(format);
	sv_auto_free char *line = sv_format("%s%s%s", api->member, *api->member ? ": " : "", text);
	api->options.log(api->options.log_context, level, line);
}

static void set_type(json_t *object, const struct sv_kind *kind)
{
	if (!sv_equal(sv_text_at(object, "apiVersion"), kind->api_version))
		sv_json_set_text(object, "apiVersion", kind->api_version);
	if (!sv_equal(sv_object_kind(object), kind->kind))
		sv_json_set_text(object, "kind", kind->kind);
}

json_t *sv_packed_parse(const struct sv_kind *kind, const char *text, size_t length,
			struct sv_error *err)
{
	json_t *object = sv_json_parse_compact(text, length, err);
	if (object)
		set_type(object, kind);
	else if (err->code != SV_LIMIT)
		sv_error_set(err, SV_SERVER_ERROR, "the list of %s holds a malformed object",
			     kind->resource);
	return object;
}

static void register_urls(struct sv_secrets *secrets, const json_t *value)
{
	sv_json_each(item, value)
		register_urls(secrets, item);
	sv_json_each_member(key, member, value) {
		if (json_is_string(member) && sv_one_of(key, "url", "repositoryURL", "repoURL"))
			sv_secrets_add_url(secrets, json_string_value(member));
		register_urls(secrets, member);
	}
}

void sv_api_register_credentials(struct sv_secrets *secrets, const json_t *object)
{
	const char *api_version = sv_text_at(object, "apiVersion");
	if (sv_contains(api_version, ".projectsveltos.io/") ||
	    sv_contains(api_version, ".fluxcd.io/"))
		register_urls(secrets, sv_at(object, "spec"));
	sv_secrets_add_url(secrets, sv_object_annotation(object, SV_SOURCE_STAMP));
}

void sv_api_admit(struct sv_api *api, const struct sv_kind *kind, json_t *object,
		  bool metadata_only)
{
	set_type(object, kind);
	sv_api_register_credentials(api->options.secrets, object);
	sv_recorder_add_object(api->options.recorder, api->member, object, metadata_only);
}

void sv_listing_deliver(const struct sv_listing *listing, json_t *object)
{
	struct sv_list *list = listing->list;
	sv_api_admit(listing->api, listing->kind, object, list->metadata_only);
	if (list->skip_managed_fields)
		json_object_del(sv_at(object, "metadata"), "managedFields");
	if (list->each)
		list->each(list->context, object);
	else
		json_array_append(list->items, object);
}
