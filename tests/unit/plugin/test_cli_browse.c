#include "../support.h"
#include "browse/panes.h"
#include "browse/text.h"
#include "words/commands.h"

#define EDGE "cluster: f/edge, clusterType: Sveltos"
#define CORE "cluster: f/core, clusterType: Capi"

static void clear_feeds(struct browse_feed (*feeds)[BROWSE_TOPIC_COUNT])
{
	for (size_t topic = 0; topic < BROWSE_TOPIC_COUNT; topic++) {
		json_decref((*feeds)[topic].report);
		free((*feeds)[topic].error);
	}
}

#define FLEET(feeds)                                                                               \
	sv_auto(clear_feeds) struct browse_feed feeds[BROWSE_TOPIC_COUNT] = {0};                   \
	fill(feeds)
#define sv_auto_listing sv_auto(browse_listing_clear) struct browse_listing

static void fill(struct browse_feed *feeds)
{
	feeds[BROWSE_CLUSTERS].report = document("items: [{" EDGE ", verdict: Reachable}, {" CORE
						 ", verdict: Unreachable}]");
	feeds[BROWSE_HEALTH].report =
		document("items: [{" EDGE ", profile: ClusterProfile/web, verdict: Healthy, "
			 "object: {kind: ClusterSummary, name: s}}]");
	feeds[BROWSE_DRIFT].report =
		document("{items: [{" EDGE ", profile: ClusterProfile/web, verdict: Modified, "
			 "object: {kind: Service, namespace: shop, name: web}},"
			 "{" EDGE ", profile: ClusterProfile/web, verdict: Missing, accepted: {}, "
			 "object: {kind: Secret, name: k}}],"
			 "gaps: [{" CORE ", reason: Unreachable, message: no route}]}");
	feeds[BROWSE_STALE].report = document(
		"{gaps: [], items: [{" EDGE ", profile: ClusterProfile/old, verdict: Orphaned, "
		"prunable: true, object: {kind: ConfigMap, name: a}},"
		"{" EDGE ", profile: ClusterProfile/old, verdict: LeftBehind, object: {kind: "
		"ConfigMap, name: kept}}]}");
}

static char *cluster_rows(const struct browse_feed *feeds, const char *filter)
{
	sv_auto_listing listing = browse_list(feeds, BROWSE_BY_CLUSTER, NULL, filter);
	sv_auto_out out = {.no_headers = true};
	browse_print_rows(&out, feeds, &listing, 80);
	json_auto_t *words = sv_json_split(sv_buffer_peek(&out.text), ' ');
	return sv_json_join(words, " ");
}

TEST(counts_leave_out_what_is_in_order)
{
	FLEET(feeds);
	sv_auto_free char *rows = cluster_rows(feeds, "");
	assert_string_equal(rows, "f/core Capi Unreachable 0 ? 0\nf/edge Sveltos Reachable 0 1 1");
}

TEST(a_zero_needs_a_whole_report)
{
	FLEET(feeds);
	feeds[BROWSE_HEALTH].error = sv_copy("refused");
	feeds[BROWSE_DRIFT].job = (struct browse_job *)feeds;
	json_auto_t *partial =
		document("{event: partial, gaps: [{cluster: management, reason: Forbidden}]}");
	browse_feed_absorb(&feeds[BROWSE_STALE], partial);
	sv_auto_free char *rows = cluster_rows(feeds, "EDGE");
	assert_string_equal(rows, "f/edge Sveltos Reachable ? 1... 1?");
}

TEST(the_filter_takes_verdicts)
{
	FLEET(feeds);
	sv_auto_listing listing = browse_list(feeds, BROWSE_BY_CLUSTER, NULL, "orphaned");
	assert_int_equal(listing.count, 1);
	assert_string_equal(sv_text_at(listing.rows[0].lead, "cluster"), "f/edge");
}

TEST(an_empty_level_still_shows_its_gaps)
{
	FLEET(feeds);
	json_auto_t *scope = document("{" CORE "}");
	sv_auto_listing listing = browse_list(feeds, BROWSE_BY_PROFILE, scope, "");
	assert_int_equal(listing.count, 0);
	sv_auto_out out = {0};
	browse_print_detail(&out, feeds, &listing, NULL);
	assert_contains(out.text.data, "no route");
}

static void check_narrowed(enum browse_level level, const char *filter, const char *expected)
{
	FLEET(feeds);
	json_auto_t *scope = document("{" EDGE ", profile: ClusterProfile/web}");
	json_auto_t *flags = document("{managedCluster: [edge, core]}");
	sv_auto_listing listing = browse_list(feeds, level, scope, filter);
	assert_int_equal(listing.count, 1);
	json_auto_t *narrowed =
		browse_narrow(flags, cli_command_find_peek("prune"), listing.rows, level);
	sv_auto_free char *whole = sv_format("{managedCluster: [Sveltos/f/edge], %s}", expected);
	assert_document(narrowed, whole);
}

TEST(writers_get_only_the_selected_row)
{
	check_narrowed(BROWSE_BY_CLUSTER, "edge", "");
	check_narrowed(BROWSE_BY_PROFILE, "web", "profile: [ClusterProfile/web]");
	check_narrowed(BROWSE_BY_PROFILE, "old", "arguments: [ConfigMap/a]");
	check_narrowed(BROWSE_BY_OBJECT, "service",
		       "profile: [ClusterProfile/web], arguments: [Service/web], namespace: shop");
}

TEST(the_management_row_does_not_stand_for_the_fleet)
{
	json_auto_t *flags = json_object();
	json_auto_t *lead = document("{cluster: management}");
	struct browse_row row = {.lead = lead};
	assert_null(browse_narrow(flags, cli_command_find_peek("prune"), &row, BROWSE_BY_CLUSTER));
}

TEST(long_lines_wrap_with_their_style)
{
	sv_auto_out out = {.color = true, .indent = 1};
	cli_line(&out, CLI_BAD, "alpha beta gamma");
	sv_auto(browse_text_clear) struct browse_text text = {0};
	browse_text_set(&text, &out, 14);
	assert_int_equal(text.count, 2);
	assert_int_equal(text.lines[1].count, strlen("   gamma"));
	assert_int_equal(text.lines[1].glyphs[3].rune, 'g');
	assert_int_equal(text.lines[1].glyphs[3].style, CLI_BAD);
	browse_text_set(&text, &out, 1);
	assert_int_equal(text.count, strlen(" alphabetagamma"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counts_leave_out_what_is_in_order),
		cmocka_unit_test(a_zero_needs_a_whole_report),
		cmocka_unit_test(the_filter_takes_verdicts),
		cmocka_unit_test(an_empty_level_still_shows_its_gaps),
		cmocka_unit_test(writers_get_only_the_selected_row),
		cmocka_unit_test(the_management_row_does_not_stand_for_the_fleet),
		cmocka_unit_test(long_lines_wrap_with_their_style),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
