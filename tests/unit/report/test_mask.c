#include "report/mask.h"

#include "../support.h"
#include "doc/json_text.h"

static void add_render(struct sv_mask *mask, const json_t *render, struct sv_secrets *secrets)
{
	const json_t *wanted = sv_at(render, "wanted"), *decoy = sv_at(render, "decoy");
	mask->guarded |= !sv_json_equal(wanted, decoy);
	mask->secrets[mask->count] = secrets;
	mask->renders[mask->count] =
		decoy ? (struct sv_explanation){wanted, decoy, .earlier = mask->count > 0}
		      : (struct sv_explanation){.least = SV_SECRET};
	mask->count++;
}

static void check_side(const json_t *row, const char *key, const json_t *actual)
{
	sv_auto_free char *text = sv_json_dump(actual, SV_JSON_PLAIN);
	if (sv_at(row, key) && !sv_json_equal(actual, sv_at(row, key)))
		fail_msg("%s: %s is %s", sv_text_at(row, "case"), key, text);
}

TEST(each_case_shows_what_it_should)
{
	json_auto_t *rows = table("report/masks.yaml");
	sv_json_each(row, rows) {
		sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
		sv_secrets_add_leaves(secrets, sv_at(row, "secrets"));
		struct sv_mask mask = {.of_values = sv_true_at(row, "values")};
		add_render(&mask, row, secrets);
		if (sv_at(row, "deployed"))
			add_render(&mask, sv_at(row, "deployed"), NULL);
		json_auto_t *live = json_deep_copy(sv_at(row, "live"));
		json_auto_t *wanted = json_deep_copy(sv_at(row, "wanted"));
		sv_mask_versions(&mask, &live, &wanted);
		check_side(row, "liveShown", live);
		check_side(row, "wantedShown", wanted);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_case_shows_what_it_should),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
