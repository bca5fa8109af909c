#include "desired/helm/keeping.h"

#include "../support.h"

TEST(only_what_two_renders_disagree_on_is_kept)
{
	json_auto_t *cases = table("desired/keeping.yaml");
	sv_json_each(each, cases) {
		json_auto_t *object = json_deep_copy(sv_at(each, "render"));
		json_auto_t *places = json_object();
		sv_keep_earlier(object,
				(struct sv_keeping){sv_at(each, "twin"), sv_at(each, "earlier"),
						    sv_true_at(each, "sameInput"), places});
		json_auto_t *named = sv_json_sorted_keys(places);
		if (!sv_json_equal(object, sv_at(each, "kept")) ||
		    !sv_json_equal(named, sv_at(each, "places")))
			fail_msg("%s", sv_text_at(each, "name"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_what_two_renders_disagree_on_is_kept),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
