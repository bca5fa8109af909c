#include <string.h>

#include "../support.h"
#include "judge/diff/reported_mask.h"
#include "judge/diff/text.h"
#include "judge/diff/withdraw.h"

#define SECRET "s3cr3t-of-today"

static struct sv_secrets *known_secret(void)
{
	struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add(secrets, SECRET, strlen(SECRET));
	return secrets;
}

TEST(bookkeeping_is_no_change)
{
	static const struct {
		const char *before, *after;
		bool empty;
	} cases[] = {
		{"metadata: {generation: 1, managedFields: [a]}", "metadata: {generation: 2}",
		 true},
		{"metadata: {annotations: {projectsveltos.io/hash: a}}", "metadata: {}", true},
		{"spec: {a: 1}", "spec: {a: 1.0}", true},
		{"metadata: {annotations: {projectsveltos.io/owner-tier: '1'}}", "metadata: {}",
		 false},
		{"status: {a: 1}", "status: {a: 2}", false},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		json_auto_t *before = document(cases[i].before);
		json_auto_t *after = document(cases[i].after);
		assert_int_equal(sv_diff_is_empty(before, after), cases[i].empty);
	}
}

TEST(a_secret_shows_which_keys_change)
{
	json_auto_t *before = document("{apiVersion: v1, kind: Secret, metadata: {name: s, uid: u},"
				       "data: {a: YQ==, b: Yg==, c: Yw==}}");
	json_auto_t *after = document("{apiVersion: v1, kind: Secret, metadata: {name: s},"
				      "data: {a: eA==, b: Yg==, d: ZA==}}");
	sv_auto_mask mask = {0};
	sv_mask_add_unrendered(&mask, before, true, NULL);
	sv_auto_free char *diff = sv_diff_objects(&(struct sv_options){0}, &mask, before, after);
	assert_string_equal(diff, "--- deployed: Secret s\n+++ proposed: Secret s\n"
				  "@@ -3 +3 @@ data\n-  a: '*** (before)'\n+  a: '*** (after)'\n"
				  "@@ -5 +5 @@ data\n-  c: '***'\n+  d: '***'\n");
	sv_auto_free char *open =
		sv_diff_objects(&(struct sv_options){0}, &(struct sv_mask){0}, before, NULL);
	assert_contains(open, "-  a: YQ==");
}

TEST(reported_diffs_are_masked_wherever_a_hunk_begins)
{
	static const struct {
		enum sv_exposure exposure;
		const char *diff, *shown;
	} cases[] = {
		{SV_EXPOSURE_SECRET,
		 "--- deployed: Secret s\n+++ proposed: Secret s\n@@ -1,3 +1,3 @@\n apiVersion: "
		 "v1\n"
		 " data:\n-  a: YQ==\n+  a: Yg==\n   name: Yw==\n",
		 "--- deployed: Secret s\n+++ proposed: Secret s\n@@ -1,3 +1,3 @@\n apiVersion: "
		 "v1\n"
		 " data:\n-  a: *** (before)\n+  a: *** (after)\n   name: ***\n"},
		{SV_EXPOSURE_SECRET, " object:\n     data:\n-        a: YQ==\n     kind: Secret\n",
		 " object:\n     data:\n-        a: *** (before)\n     kind: Secret\n"},
		{SV_EXPOSURE_SECRET,
		 "@@ -9 +9 @@\n       {\"data\":{\"a\":\"YQ==\"}}\nstray YQ==\n",
		 "@@ -9 +9 @@\n       ***\n***\n"},
		{SV_EXPOSURE_MIXED, "-pw: old\n-tag: v1\n-gone: old\n+pw: " SECRET "\n+tag: v2\n",
		 "-pw: *** (before)\n-tag: v1\n-gone: *** (before)\n+pw: *** (after)\n+tag: v2\n"},
		{SV_EXPOSURE_MIXED,
		 " url: " SECRET "\n sum: 0123456789abcdef0123456789abcdef\n a: b\n",
		 " url: ***\n sum: ***\n a: b\n"},
		{SV_EXPOSURE_SECRET, "+  projectsveltos.io/hash: sha256:1\n",
		 "+  projectsveltos.io/hash: *** (after)\n"},
		{SV_EXPOSURE_OPEN, "-a: 1\n", "-a: 1\n"},
	};
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = known_secret();
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free char *shown =
			sv_reported_mask(cases[i].diff, secrets, NULL, cases[i].exposure);
		assert_string_equal(shown, cases[i].shown);
	}
}

#define DEPLOYMENT(spec) "{apiVersion: apps/v1, kind: Deployment, spec: " spec "}"
#define POD(containers) DEPLOYMENT("{template: {spec: {containers: " containers "}}}")

TEST(a_three_way_patch_drops_only_what_the_chart_set)
{
	static const struct {
		const char *live, *earlier, *wanted, *left;
	} cases[] = {
		{"data: {a: x, b: x, hand: x}", "data: {a: x, b: x}", "data: {a: x}",
		 "data: {a: x, hand: x}"},
		{"data: {a: x, hand: x}", "data: {a: x}", "{}", "data: {hand: x}"},
		{DEPLOYMENT("{replicas: 3}"), DEPLOYMENT("{replicas: 3}"), DEPLOYMENT("{}"),
		 DEPLOYMENT("{replicas: 1}")},
		{POD("[{name: a, args: [x]}, {name: b}, {name: injected}]"),
		 POD("[{name: a, args: [x]}, {name: b}]"), POD("[{name: a}]"),
		 POD("[{name: a}, {name: injected}]")},
		{POD("[{name: a, image: 'r:5000/a', imagePullPolicy: Never}]"),
		 POD("[{name: a, imagePullPolicy: Never}]"), POD("[{name: a}]"),
		 POD("[{name: a, image: 'r:5000/a', imagePullPolicy: Always}]")},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		json_auto_t *live = document(cases[i].live);
		json_auto_t *earlier = document(cases[i].earlier);
		json_auto_t *wanted = document(cases[i].wanted);
		sv_withdraw_dropped(live, earlier, wanted);
		assert_document(live, cases[i].left);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bookkeeping_is_no_change),
		cmocka_unit_test(a_secret_shows_which_keys_change),
		cmocka_unit_test(reported_diffs_are_masked_wherever_a_hunk_begins),
		cmocka_unit_test(a_three_way_patch_drops_only_what_the_chart_set),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
