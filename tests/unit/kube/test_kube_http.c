#include "base/clock.h"
#include "base/text.h"
#include "kube/api.h"
#include "kube/transport/transport.h"
#include "scripted_server.h"
#include "support.h"

#define ITEM(name) "{'metadata':{'name':'" name "','namespace':'shop','managedFields':[{}]}}"
#define PAGE(version, next, items)                                                                 \
	REPLY(200, "{'kind':'ConfigMapList','metadata':{'resourceVersion':'" version "',"          \
		   "'continue':'" next "'},'items':[" items "]}")
#define STATUS(code, rest) REPLY(code, "{'kind':'Status','message':'no'," rest "}")
#define EVENT(type, version)                                                                       \
	"{'type':'" type "','object':{'metadata':{'name':'a','resourceVersion':'" version "'}}}\n"
#define RETRY_AFTER(status, seconds)                                                               \
	"HTTP/1.1 " #status " X\r\nRetry-After: " #seconds "\r\nConnection: close\r\n\r\n"
#define BROKEN_OFF(body) "HTTP/1.1 200 X\r\nContent-Length: 9999\r\n\r\n" body

static const struct sv_api_options reader = {SV_PERMIT_READ};
static const struct sv_api_options writer = {SV_PERMIT_WRITE};
static const struct sv_api_options hasty = {.timeout_ms = 500};
static const struct sv_ref web = {"v1", "ConfigMap", "shop", "web"};

static void add_name(void *names, json_t *object)
{
	sv_buffer_add(names, sv_object_name(object));
}

static void check_list(struct scripted_server *server, enum sv_code code, const char *expected)
{
	sv_auto_buffer names = {0};
	sv_auto(sv_list_clear) struct sv_list list = {"v1", "ConfigMap", .each = add_name,
						      .context = &names};
	assert_int_equal(sv_api_list(scripted_api_peek(server), &list, 1), code == SV_OK);
	assert_int_equal(list.error.code, code);
	if (expected)
		assert_string_equal(sv_buffer_peek(&names), expected);
}

static enum sv_code send_call(struct scripted_server *server, struct sv_call call)
{
	sv_api_call(scripted_api_peek(server), &call, 1);
	enum sv_code code = call.error.code;
	sv_call_clear(&call);
	return code;
}

static enum sv_code get(struct scripted_server *server)
{
	return send_call(server, (struct sv_call){SV_GET, web});
}

static enum sv_code find_kind(struct scripted_server *server, const char *version, const char *kind)
{
	sv_auto_error err = {0};
	sv_api_kind_peek(scripted_api_peek(server), version, kind, &err);
	return err.code;
}

TEST(pages_are_joined_and_typed)
{
	SERVE(server, reader, PAGE("7", "t/1", ITEM("a")), PAGE("7", "", ITEM("b")));
	sv_auto(sv_list_clear) struct sv_list list = {"/", "ConfigMap", "shop", "a in (b)",
						      .skip_managed_fields = true};
	assert_true(sv_api_list(scripted_api_peek(server), &list, 1));
	assert_document(json_array_get(list.items, 1),
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: shop}}");
	assert_string_equal(list.resource_version, "7");
	assert_contains(scripted_request_peek(server, 1),
			"GET /api/v1/namespaces/shop/configmaps?labelSelector=a%20in%20%28b%29"
			"&limit=500&continue=t%2F1 ");
	assert_false(sv_contains(scripted_request_peek(server, 0), "Authorization"));
}

TEST(an_expired_list_restarts_without_repeats_or_holes)
{
	SERVE(server, reader, PAGE("1", "t", ITEM("b")), STATUS(410, "'metadata':{'continue':'x'}"),
	      PAGE("2", "", ITEM("a") "," ITEM("b") "," ITEM("c")));
	check_list(server, SV_OK, "bac");
	assert_false(sv_contains(scripted_request_peek(server, 2), "continue"));
}

TEST(a_collected_list_restarts_afresh)
{
	SERVE(server, reader, PAGE("1", "t", ITEM("gone")), STATUS(410, "'code':410"),
	      PAGE("2", "", ITEM("a")));
	sv_auto(sv_list_clear) struct sv_list list = {"v1", "ConfigMap"};
	assert_true(sv_api_list(scripted_api_peek(server), &list, 1));
	assert_int_equal(json_array_size(list.items), 1);
	assert_string_equal(list.resource_version, "2");
}

TEST(a_page_that_breaks_off_is_read_again)
{
	SERVE(server, reader, BROKEN_OFF("{'items':[" ITEM("a") ","), HANG_UP,
	      PAGE("1", "", ITEM("a") "," ITEM("b")));
	check_list(server, SV_OK, "ab");
}

TEST(a_bad_reply_is_never_an_empty_list)
{
	SERVE(server, reader, REPLY(200, ""), REPLY(200, "<html>"), REPLY(200, "{}"),
	      REPLY(200, "{'items':[" ITEM("a")), PAGE("1", "", "{'metadata':{'name':tru}}"),
	      STATUS(200, "'code':200"), STATUS(404, "'details':{}"), REPLY(302, ""));
	for (int i = 0; i < 8; i++)
		check_list(server, SV_SERVER_ERROR, NULL);
	assert_string_equal(scripted_request_peek(server, 8), "");
}

TEST(paging_in_a_circle_ends)
{
	SERVE(server, reader, PAGE("1", "t", ITEM("a")), PAGE("1", "t", ITEM("a")));
	check_list(server, SV_SERVER_ERROR, NULL);
}

TEST(only_a_404_that_names_the_object_proves_it_absent)
{
	SERVE(server, reader, STATUS(404, "'details':{'name':'web','kind':'configmaps'}"),
	      STATUS(404, "'details':{}"),
	      STATUS(404, "'details':{'name':'web','kind':'clusters'}"),
	      REPLY(404, "404 page not found"), REPLY(200, ITEM("other")));
	assert_int_equal(get(server), SV_NOT_FOUND);
	for (int i = 0; i < 4; i++)
		assert_int_equal(get(server), SV_SERVER_ERROR);
}

TEST(kinds_of_a_stale_group_are_unknown)
{
	SERVE(server, reader, HANG_UP);
	assert_int_equal(find_kind(server, "v1", "Secret"), SV_OK);
	assert_int_equal(find_kind(server, "apps/v1", "Secret"), SV_NOT_SERVED);
	assert_int_equal(find_kind(server, "metrics.k8s.io/v1", "PodMetrics"), SV_NOT_SERVED);
	assert_int_equal(find_kind(server, "metrics.k8s.io/v1beta1", "PodMetrics"),
			 SV_SERVER_ERROR);
	assert_int_equal(find_kind(server, "metrics.k8s.io/", "PodMetrics"), SV_SERVER_ERROR);
}

TEST(older_servers_are_asked_for_each_version)
{
	sv_auto(scripted_server_stopp) struct scripted_server *server =
		scripted_server_start(NULL, true, reader);
	sv_auto_error err = {0};
	const struct sv_kind *best =
		sv_api_kind_peek(scripted_api_peek(server), "a.io/", "Thing", &err);
	assert_string_equal(best->api_version, "a.io/v2");
	assert_string_equal(best->resource, "things");
	assert_int_equal(find_kind(server, "a.io/v1", "Thing"), SV_OK);
	assert_int_equal(find_kind(server, "dead.io/v1", "Thing"), SV_SERVER_ERROR);
	assert_int_equal(sv_api_kinds_peek(scripted_api_peek(server), &err)->count, 2);
}

TEST(retry_after_is_obeyed_within_reason)
{
	SERVE(server, reader, RETRY_AFTER(429, 1), REPLY(200, ITEM("web")), RETRY_AFTER(429, 9999));
	int64_t start = sv_monotonic_ms();
	assert_int_equal(get(server), SV_OK);
	assert_true(sv_monotonic_ms() - start >= 1000);
	assert_int_equal(get(server), SV_SERVER_ERROR);
}

TEST(a_write_is_sent_once)
{
	SERVE(server, writer, HANG_UP, RETRY_AFTER(503, 1));
	assert_int_equal(send_call(server, (struct sv_call){SV_DELETE, web}), SV_UNREACHABLE);
	assert_int_equal(send_call(server, (struct sv_call){SV_DELETE, web}), SV_SERVER_ERROR);
	assert_string_equal(scripted_request_peek(server, 2), "");
}

TEST(a_dry_delete_says_so_in_its_body)
{
	SERVE(server, (struct sv_api_options){SV_PERMIT_DRY_RUN},
	      STATUS(200, "'status':'Success'"));
	json_auto_t *options = document("{preconditions: {uid: u}}");
	struct sv_call call = {SV_DELETE, {"v1", "ConfigMap", "shop", "a:b?#"}, .body = options};
	assert_int_equal(send_call(server, call), SV_FORBIDDEN);
	call.dry_run = true;
	assert_int_equal(send_call(server, call), SV_OK);
	assert_contains(scripted_request_peek(server, 0), "/configmaps/a%3Ab%3F%23?");
	assert_contains(scripted_request_peek(server, 0), "{\"uid\":\"u\"},\"dryRun\":[\"All\"]}");
}

TEST(names_that_address_something_else_are_refused)
{
	SERVE(server, writer, HANG_UP);
	static const char *const names[] = {"", NULL, ".", "..", "a/b", "%2e"};
	for (size_t i = 0; i < SV_COUNT(names); i++) {
		struct sv_call by_name = {SV_DELETE, {"v1", "ConfigMap", "shop", names[i]}};
		struct sv_call by_namespace = {SV_DELETE, {"v1", "ConfigMap", names[i], "web"}};
		assert_int_equal(send_call(server, by_name), SV_INVALID);
		assert_int_equal(send_call(server, by_namespace), SV_INVALID);
	}
	assert_string_equal(scripted_request_peek(server, 0), "");
}

TEST(watch_namespaces_confine_namespaced_kinds)
{
	json_auto_t *allowed = document("[other]");
	SERVE(server, (struct sv_api_options){.namespaces = allowed}, REPLY(200, ITEM("shop")));
	assert_int_equal(get(server), SV_NO_ACCESS);
	check_list(server, SV_NO_ACCESS, "");
	assert_int_equal(
		send_call(server, (struct sv_call){SV_GET, {"v1", "Namespace", "", "shop"}}),
		SV_OK);
}

TEST(a_server_that_stays_silent_is_given_up)
{
	SERVE(server, hasty, STALL, REPLY(200, ITEM("web")), STALL, STALL);
	assert_int_equal(get(server), SV_UNREACHABLE);
	assert_int_equal(get(server), SV_OK);
	for (int i = 0; i < 4; i++)
		assert_int_equal(get(server), SV_UNREACHABLE);
	assert_string_equal(scripted_request_peek(server, 4), "");
}

TEST(an_endless_reply_ends)
{
	SERVE(server, hasty, REPLY(200, "{'items':[" TRICKLE));
	check_list(server, SV_SERVER_ERROR, "");
}

static void cancel_on_log(void *cancelled, int level, const char *line)
{
	if (level == 0 && sv_equal(line, "it is \"old\""))
		*(atomic_bool *)cancelled = true;
}

TEST(warnings_are_passed_on_and_cancelling_stops_requests)
{
	atomic_bool cancelled = false;
	struct sv_api_options options = {
		.cancelled = &cancelled, .log = cancel_on_log, .log_context = &cancelled};
	SERVE(server, options,
	      "HTTP/1.1 200 X\r\nWarning: 299 - 'it is \\'old\\''\r\n\r\n" ITEM("web"));
	assert_int_equal(get(server), SV_OK);
	assert_int_equal(get(server), SV_CANCELLED);
}

static bool add_event(void *types, size_t list, const char *type, json_t *object)
{
	sv_buffer_format(types, "%zu %s %s;", list, type, sv_object_kind(object));
	return !sv_equal(type, "DELETED");
}

TEST(a_watch_resumes_where_it_broke_off)
{
	SERVE(server, reader, PAGE("1", "", ""),
	      REPLY(200, EVENT("ADDED", "2") EVENT("BOOKMARK", "3") "{'type':'MOD"),
	      REPLY(200, EVENT("DELETED", "4") EVENT("ADDED", "5")),
	      REPLY(200, "{'type':'ERROR','object':{'code':410,'message':'too old'}}\n"), STALL);
	struct sv_api *api = scripted_api_peek(server);
	sv_auto(sv_list_clear) struct sv_list list = {"v1", "ConfigMap"};
	sv_auto_buffer events = {0};
	sv_auto_error err = {0};
	assert_true(sv_api_list(api, &list, 1));
	assert_true(sv_api_watch(api, &list, 1, 60000, add_event, &events, &err));
	assert_string_equal(events.data, "0 ADDED ConfigMap;0 DELETED ConfigMap;");
	assert_contains(scripted_request_peek(server, 2), "resourceVersion=3 ");
	assert_string_equal(list.resource_version, "4");
	assert_false(sv_api_watch(api, &list, 1, 60000, add_event, &events, &err));
	assert_int_equal(err.code, SV_EXPIRED);
	assert_true(sv_api_watch(api, &list, 1, 100, add_event, &events, &err));
}

TEST(the_url_of_a_stamp_is_registered_and_a_secret_is_not)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	SERVE(server, (struct sv_api_options){.secrets = secrets},
	      PAGE("1", "",
		   "{'metadata':{'name':'s','annotations':{'projectsveltos.io/reference-name':"
		   "'http://h/a?grant=12345678'}},'data':{'k':'aHVudGVyMg=='}}"));
	sv_auto(sv_list_clear) struct sv_list list = {"v1", "Secret"};
	assert_true(sv_api_list(scripted_api_peek(server), &list, 1));
	sv_auto_free char *scrubbed = sv_secrets_scrub_text(secrets, "hunter2 grant=12345678");
	assert_string_equal(scrubbed, "hunter2 ***");
}

static void ignore_packed(void *context, const struct sv_packed *object)
{
	(void)context;
	(void)object;
}

TEST(the_url_of_a_stamp_is_registered_in_a_packed_object_too)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	const struct sv_api_options careful = {.secrets = secrets};
	SERVE(server, careful,
	      PAGE("1", "",
		   "{'metadata':{'name':'a','annotations':{'" SV_SOURCE_STAMP
		   "':'http://127.0.0.1/a?x=long-random-word'}}}"));
	sv_auto(sv_list_clear) struct sv_list list = {"v1", "ConfigMap",
						      .each_packed = ignore_packed};
	assert_true(sv_api_list(scripted_api_peek(server), &list, 1));
	sv_auto_free char *shown = sv_secrets_scrub_text(secrets, "x=long-random-word");
	assert_false(sv_contains(shown, "long-random-word"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pages_are_joined_and_typed),
		cmocka_unit_test(an_expired_list_restarts_without_repeats_or_holes),
		cmocka_unit_test(a_collected_list_restarts_afresh),
		cmocka_unit_test(a_page_that_breaks_off_is_read_again),
		cmocka_unit_test(a_bad_reply_is_never_an_empty_list),
		cmocka_unit_test(paging_in_a_circle_ends),
		cmocka_unit_test(only_a_404_that_names_the_object_proves_it_absent),
		cmocka_unit_test(kinds_of_a_stale_group_are_unknown),
		cmocka_unit_test(older_servers_are_asked_for_each_version),
		cmocka_unit_test(retry_after_is_obeyed_within_reason),
		cmocka_unit_test(a_write_is_sent_once),
		cmocka_unit_test(a_dry_delete_says_so_in_its_body),
		cmocka_unit_test(names_that_address_something_else_are_refused),
		cmocka_unit_test(watch_namespaces_confine_namespaced_kinds),
		cmocka_unit_test(a_server_that_stays_silent_is_given_up),
		cmocka_unit_test(an_endless_reply_ends),
		cmocka_unit_test(warnings_are_passed_on_and_cancelling_stops_requests),
		cmocka_unit_test(a_watch_resumes_where_it_broke_off),
		cmocka_unit_test(the_url_of_a_stamp_is_registered_and_a_secret_is_not),
		cmocka_unit_test(the_url_of_a_stamp_is_registered_in_a_packed_object_too),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
