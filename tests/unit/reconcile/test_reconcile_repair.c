#include "facts.h"
#include "support.h"

#include "controller/compat/repairs.h"
#include "judge/reconcile/direct.h"
#include "judge/reconcile/pending_changes.h"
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

	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_auto_t *item = json_pack("{s:s}", "verdict", rows[i].before);
		sv_auto_finding repair = finding_of(item, SV_RECONCILE);
		json_auto_t *items = document(rows[i].remaining);
		sv_auto_finding_list remaining = findings_of(items, SV_DRIFT);
		sv_repair_conclude(&repair, remaining, rows[i].gap ? "no way in" : NULL);
		assert_string_equal(sv_verdict_name_peek(repair.verdict), rows[i].after);
	}
}

/* A summary on a cluster whose add-on controller has this version; with NULL, none is seen. */
struct setting {
	struct sv_controller controller;
	struct sv_fleet fleet;
	struct sv_cluster cluster;
	struct sv_summary summary;
};

static void set_up(struct setting *setting, const char *version, const json_t *spec)
{
	*setting = (struct setting){
		.controller = {SV_ROLE_ADDONS, .shard = "", .version = (char *)version},
		.fleet.install = {&setting->controller, version ? 1 : 0},
		.cluster.shard = "",
		.summary = {&setting->cluster, .spec = spec},
	};
}

TEST(a_release_of_sveltos_that_is_not_known_may_be_any)
{
	static const struct {
		const char *version;
		bool uninstalls, upgrades_plain, upgrades_patched;
	} rows[] = {
		{"v1.1.1", true, false, false},
		{"v1.8.0", true, true, true},
		{"v1.13.12", true, false, true},
		{"v1.14.0", false, false, false},
		{"1.100.0", false, false, false},
		{"v2.0.0", false, false, false},
		{"v1.14.0-beta.0", true, true, true},
		{"v1.14", true, true, true},
		{"main", true, true, true},
		{"", true, true, true},
		{NULL, true, true, true},
	};
	json_auto_t *patched = document("patches: [{patch: a}]");
	json_auto_t *watched = document("syncMode: ContinuousWithDriftDetection");
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		struct setting setting;
		set_up(&setting, rows[i].version, NULL);
		const struct sv_install *install = &setting.fleet.install;
		assert_int_equal(sv_compat_uninstalls_on_retry(install, &setting.cluster) !=
					 SV_NEVER,
				 rows[i].uninstalls);
		const json_t *specs[] = {NULL, patched, watched};
		bool upgrades[] = {rows[i].upgrades_plain, rows[i].upgrades_patched,
				   rows[i].uninstalls};
		for (size_t j = 0; j < SV_COUNT(specs); j++) {
			const char *rule = NULL;
			setting.summary.spec = specs[j];
			assert_int_equal(sv_compat_upgrades_every_release(install, &setting.summary,
									  &rule) != SV_NEVER,
					 upgrades[j]);
		}
		setting.cluster.pull = true;
		assert_false(sv_compat_uninstalls_on_retry(install, &setting.cluster));
	}
}

static void add_pending(json_t *item, struct sv_pending_changes pending)
{
	struct setting setting;
	set_up(&setting, NULL, NULL);
	pending.summary = &setting.summary;
	sv_redeploy_add_pending(item, &pending);
}

TEST(only_edits_that_the_deploy_undoes_are_named)
{
	json_auto_t *findings = document(
		"- {object: {name: a}, verdict: Modified, accepted: {}, fields: [{path: /a},\n"
		"   {path: /b, survivesRedeploy: true}], ignored: [{path: /c}]}\n"
		"- {object: {name: b}, verdict: Modified, fields: [{path: /a}]}\n"
		"- {object: {name: c}, verdict: Excluded, fields: [{survivesRedeploy: true}]}\n"
		"- {object: {name: d}, verdict: Excluded, message: deleted}\n"
		"- {object: {name: e}, verdict: Pending, accepted: {}}\n"
		"- {object: {name: f}, verdict: Missing, accepted: {},\n"
		"   source: {kind: HelmRelease, namespace: ns, name: calm}}\n");
	sv_auto_finding_list drift = findings_of(findings, SV_DRIFT);
	json_auto_t *item = json_object();
	add_pending(item, (struct sv_pending_changes){.drift = drift});
	assert_document(sv_at(item, "overwrites"),
			"- {why: Accepted, object: {name: a}, fields: [{path: /a}]}\n"
			"- {why: Ignored, object: {name: a}, fields: [{path: /c}]}\n"
			"- {why: Ignored, object: {name: d}, message: deleted}\n");
	json_auto_t *upgrading = document("releases: [ns/calm]");
	add_pending(upgrading, (struct sv_pending_changes){.drift = drift});
	assert_document(json_array_get(sv_at(upgrading, "overwrites"), 3),
			"{why: Accepted, object: {name: f}}");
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
	sv_auto_finding_list changes = findings_of(predicted, SV_DIFF);
	add_pending(item, (struct sv_pending_changes){.changes = changes});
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
		cmocka_unit_test(a_release_of_sveltos_that_is_not_known_may_be_any),
		cmocka_unit_test(only_edits_that_the_deploy_undoes_are_named),
		cmocka_unit_test(a_release_that_is_neither_marked_nor_changed_ships_nothing),
		cmocka_unit_test(an_older_controllers_stamps_stay_as_they_are),
		cmocka_unit_test(extras_that_were_never_deployed_are_held_back),
		cmocka_unit_test(an_excluded_path_keeps_its_live_value_wherever_its_item_has_moved),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
