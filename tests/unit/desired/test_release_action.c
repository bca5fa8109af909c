#include "base/encoding.h"
#include "controller/helm_release.h"
#include "desired/applied.h"
#include "desired/helm/steps.h"
#include "support.h"

static const struct sv_cluster cluster = {.shard = ""};
static const struct sv_summary summary = {&cluster};

/* Unless a case says otherwise, version 1.0.0 is wanted and deployed with the values {a: 1}. */
static const struct scene {
	const char *stored, *version, *values, *status, *patches;
	bool uninstall, dry_run, pulled, replaced;
	enum sv_release_action action;
} scenes[] = {
	{"deployed", .status = "{valuesHash: same}", .action = SV_RELEASE_NOTHING},
	{NULL, .action = SV_RELEASE_INSTALL},
	{"uninstalled", .action = SV_RELEASE_INSTALL},
	{"deployed", .uninstall = true, .action = SV_RELEASE_UNINSTALL},
	{"uninstalled", .uninstall = true, .action = SV_RELEASE_NOTHING},
	{"failed", .action = SV_RELEASE_UPGRADE},
	{"deployed", "0.9.0", .action = SV_RELEASE_UPGRADE},
	{"deployed", "1.0.0-rc.1", .action = SV_RELEASE_UPGRADE},
	{"deployed", "v1.0+build", .action = SV_RELEASE_NOTHING},
	{"deployed", "1.x", .action = SV_RELEASE_NOTHING},
	{"deployed", ">=1.1 <2", .action = SV_RELEASE_UPGRADE},
	{"deployed", .values = "{a: 2}", .status = "{valuesHash: old}",
	 .action = SV_RELEASE_UPDATE},
	{"deployed", .status = "{valuesHash: old}", .action = SV_RELEASE_NOTHING},
	{"deployed", .values = "{a: 2}", .status = "{valuesHash: same}", .replaced = true,
	 .action = SV_RELEASE_NOTHING},
	{"deployed", .values = "{preset: 1}", .action = SV_RELEASE_NOTHING},
	{"deployed", .values = "{preset: 2}", .action = SV_RELEASE_UPDATE},
	{"deployed", .values = "{}", .dry_run = true, .action = SV_RELEASE_UPDATE},
	{"deployed", .patches = "new", .action = SV_RELEASE_UPDATE},
	{"deployed", .status = "{patchesHash: old}", .action = SV_RELEASE_UPDATE},
	{.pulled = true, .action = SV_RELEASE_INSTALL},
	{.pulled = true, .status = "{valuesHash: same}", .action = SV_RELEASE_NOTHING},
	{.pulled = true, .status = "{valuesHash: old}", .action = SV_RELEASE_UPDATE},
	{.pulled = true, .status = "{chartVersion: 0.9.0}", .action = SV_RELEASE_UPGRADE},
};

TEST(what_sveltos_would_do_next)
{
	for (size_t i = 0; i < SV_COUNT(scenes); i++) {
		const struct scene *scene = &scenes[i];
		json_auto_t *config = document("{a: 1}");
		json_auto_t *defaults = document("{preset: 1}");
		json_auto_t *values = document(sv_or(scene->values, "{a: 1}"));
		json_auto_t *status = scene->status ? document(scene->status) : NULL;
		struct sv_release stored = {.state = sv_release_state(sv_or(scene->stored, "")),
					    .version = "1.0.0",
					    .config = config,
					    .defaults = defaults};
		struct sv_wanted_release release = {
			.version = sv_or(scene->version, "1.0.0"),
			.values = values,
			.values_hash = "same",
			.stored = scene->stored ? &stored : NULL,
			.uninstall = scene->uninstall,
			.pulled = scene->pulled,
		};
		sv_helm_decide(&release,
			       (struct sv_helm_record){status, sv_or(scene->patches, ""),
						       scene->dry_run, .summary = &summary});
		if (release.action != scene->action || release.values_replaced != scene->replaced)
			fail_msg("case %zu gives action %d", i, release.action);
	}
}

/* The profile has {a: 1}, and a program other than Sveltos stored {a: 1, b: 2} at second 100. */
static bool is_replaced_when_bound_at(int64_t bound_at)
{
	json_auto_t *config = document("{a: 1, b: 2}");
	json_auto_t *values = document("{a: 1}");
	json_auto_t *status = document("{valuesHash: same}");
	struct sv_release stored = {.state = SV_RELEASE_DEPLOYED,
				    .version = "1.0.0",
				    .config = config,
				    .deployed_at = "1970-01-01T00:01:40Z",
				    .foreign = true};
	struct sv_wanted_release release = {
		.version = "1.0.0", .values = values, .values_hash = "same", .stored = &stored};
	sv_helm_decide(&release,
		       (struct sv_helm_record){status, "", .provisioned_at = 300,
					       .bound_at = bound_at, .summary = &summary});
	return release.values_replaced;
}

TEST(an_adopted_release_may_have_more_values_but_not_gain_them)
{
	assert_false(is_replaced_when_bound_at(200));
	assert_true(is_replaced_when_bound_at(50));
}

TEST(the_hash_of_before_v1_1_is_recognised)
{
	json_auto_t *object = document("{}");
	struct sv_wanted wanted = {.hashed = object, .hash = "sha256:present"};
	assert_true(sv_wanted_has_hash(&wanted, "sha256:present"));
	assert_true(sv_wanted_has_hash(
		&wanted,
		"sha256:ca3d163bab055381827226140568f3bef7eaac187cebd76878e0b63e9e442356"));
	assert_false(sv_wanted_has_hash(&wanted, "sha256:other"));
}

TEST(so_is_one_that_covers_a_hash_in_the_source)
{
	static const char written[] =
		"{\"metadata\":{\"annotations\":{\"projectsveltos.io/hash\":\"x\"}}}\n";
	json_auto_t *object = document("{metadata: {annotations: {}}}");
	struct sv_wanted wanted = {.hashed = object, .hash = "sha256:present", .own_hash = "x"};
	sv_auto_free char *digest = sv_sha256_hex(written, strlen(written));
	sv_auto_free char *stamp = sv_format("sha256:%s", digest);
	assert_true(sv_wanted_has_hash(&wanted, stamp));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_sveltos_would_do_next),
		cmocka_unit_test(an_adopted_release_may_have_more_values_but_not_gain_them),
		cmocka_unit_test(the_hash_of_before_v1_1_is_recognised),
		cmocka_unit_test(so_is_one_that_covers_a_hash_in_the_source),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
