#include "support.h"

#include "judge/reconcile/direct.h"
#include "judge/reconcile/redeploy.h"
#include "judge/reconcile/repair.h"

#define P "projectsveltos.io/"
#define MODIFIED "{verdict: Modified, fields: [{change: changed}]}"

TEST(a_repair_is_proved_only_by_a_whole_and_clean_comparison)
{
	static const struct {
		const char *before, *remaining;
		bool gap;
		const char *after;
	} rows[] = {
		{"Redeployed", "[]", false, "Repaired"},
		{"Redeployed", "[]", true, "Redeployed"},
		{"Redeployed", "[" MODIFIED "]", true, "StillDifferent"},
		{"Redeployed", "[{verdict: Pending}]", false, "StillDifferent"},
		{"Redeployed", "[{verdict: Reported}]", false, "Repaired"},
		{"Redeployed", "[{verdict: Reported}]", true, "StillDifferent"},
		{"Applied", "[{verdict: Missing, accepted: {}}]", false, "Repaired"},
		{"TimedOut", "[]", false, "TimedOut"},
	};
	json_auto_t *gap = document("{message: no way in}");
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_auto_t *item = json_pack("{s:s}", "action", rows[i].before);
		json_auto_t *remaining = document(rows[i].remaining);
		sv_repair_conclude(item, remaining, rows[i].gap ? gap : NULL);
		assert_string_equal(sv_text_at(item, "action"), rows[i].after);
	}
}

TEST(a_release_that_is_neither_marked_nor_changed_ships_nothing)
{
	json_auto_t *item = document("{releases: [ns/hit], causes: [{object: {name: a}}]}");
	json_auto_t *predicted = document(
		"- {object: {name: a}, source: {kind: HelmRelease, namespace: ns, name: hit}}\n"
		"- {object: {name: b}, source: {kind: HelmRelease, namespace: ns, name: calm}}\n"
		"- {object: {name: c}, source: {kind: HelmRelease, namespace: ns, name: new}}\n"
		"- {object: {kind: HelmRelease, namespace: ns, name: new},\n"
		"   release: {action: upgrade}}\n");
	sv_redeploy_add_shipment(item, predicted);
	assert_document(
		sv_at(item, "ships"),
		"- {object: {name: a}, repairs: true}\n"
		"- {object: {name: c}, repairs: false}\n"
		"- {object: {kind: HelmRelease, namespace: ns, name: new}, repairs: false}\n");
}

static void check_body(struct sv_restoration restoration, const char *live_text,
		       const char *expected)
{
	json_auto_t *live = document(live_text);
	json_auto_t *body = sv_restoration_body(&restoration, live);
	assert_document(body, expected);
	sv_restoration_clear(&restoration);
}

TEST(an_older_controllers_stamps_stay_as_they_are)
{
	const char *old = "metadata:\n"
			  "  labels: {" P "reason: Resources, " P "reference-name: web}\n"
			  "  annotations: {" P "hash: old}\n"
			  "  ownerReferences: [{apiVersion: config." P "v1beta1, uid: u}]\n";
	json_t *wanted = document("metadata:\n"
				  "  labels: {" P "reason: Resources}\n"
				  "  annotations: {" P "hash: new, " P "reference-name: web}\n");
	check_body((struct sv_restoration){wanted, .stamped = true}, old, old);
}

TEST(extras_that_were_never_deployed_are_held_back)
{
	check_body((struct sv_restoration){document("metadata: {labels: {a: new, b: new, c: new}}"),
					   .extras = document("labels: {a: new, b: new, c: new}"),
					   .drifted = document("metadata.labels.c: false")},
		   "metadata: {labels: {a: old, c: mine}}", "metadata: {labels: {a: old, c: new}}");
}

TEST(an_excluded_path_keeps_its_live_value_wherever_its_item_has_moved)
{
	check_body((struct sv_restoration){document("{list: [{name: app, image: a, size: 1}], "
						    "gone: 1}"),
					   document("[/list/0/image, /gone, /never/there]")},
		   "list: [{name: injected, image: i}, {name: app, image: b, size: 2}]",
		   "list: [{name: app, image: b, size: 1}]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_repair_is_proved_only_by_a_whole_and_clean_comparison),
		cmocka_unit_test(a_release_that_is_neither_marked_nor_changed_ships_nothing),
		cmocka_unit_test(an_older_controllers_stamps_stay_as_they_are),
		cmocka_unit_test(extras_that_were_never_deployed_are_held_back),
		cmocka_unit_test(an_excluded_path_keeps_its_live_value_wherever_its_item_has_moved),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
