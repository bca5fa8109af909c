#include "base/clock.h"
#include "base/pool.h"
#include "base/text.h"
#include "desired/pass/memo.h"
#include "support.h"

struct order {
	const char *text; /* NULL fails */
	size_t cost;
	atomic_int *makings;
};

static bool make(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct order *order = input;
	++*order->makings;
	sv_sleep_ms(2, NULL);
	*made = (struct sv_made){sv_copy(order->text), free, order->cost,
				 sv_starts(order->text, "trial")};
	return order->text || sv_fail(err, SV_FORBIDDEN, "refused");
}

struct bench {
	struct sv_memo *memo;
	atomic_int makings;
	atomic_int right;
};

static void use(struct bench *bench, const char *text, size_t cost)
{
	sv_auto_error err = {0};
	struct order order = {text, cost, &bench->makings};
	struct sv_memo_entry *entry =
		sv_memo_hold(bench->memo, SV_INPUTS(sv_or(text, "")), make, &order, &err);
	bench->right +=
		entry ? sv_equal(sv_memo_value_peek(entry), text) : err.code == SV_FORBIDDEN;
	if (entry)
		sv_memo_drop(bench->memo, entry);
}

static void use_one_of_three(void *context, size_t index)
{
	static const char *const texts[] = {"a", "b", NULL};
	use(context, texts[index % SV_COUNT(texts)], 1);
}

TEST(threads_share_results_and_failures)
{
	struct bench bench = {sv_memo_new(10000)};
	sv_pool_run(60, 16, use_one_of_three, NULL, &bench);
	assert_int_equal(bench.makings, 3);
	assert_int_equal(bench.right, 60);
	sv_memo_free(bench.memo);
}

TEST(the_least_recently_used_goes_and_downloads_stay)
{
	struct bench bench = {sv_memo_new(25000)};
	use(&bench, "download", 0);
	use(&bench, "a", 10000);
	use(&bench, "b", 10000);
	use(&bench, "a", 10000);
	use(&bench, "c", 10000);
	use(&bench, "a", 10000);
	use(&bench, "download", 0);
	assert_int_equal(bench.makings, 4);
	use(&bench, "b", 10000);
	assert_int_equal(bench.makings, 5);
	sv_memo_free(bench.memo);
}

TEST(what_is_on_trial_stays_only_if_it_is_used_twice)
{
	struct bench bench = {sv_memo_new(400000)};
	const char *const texts[] = {"a", "trial 1", "trial 1", "trial 2", "trial 3", "trial 4"};
	for (size_t i = 0; i < SV_COUNT(texts); i++)
		use(&bench, texts[i], 10000);
	use(&bench, "a", 10000);
	use(&bench, "trial 1", 10000);
	assert_int_equal(bench.makings, 5);
	use(&bench, "trial 2", 10000);
	assert_int_equal(bench.makings, 6);
	sv_memo_free(bench.memo);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_share_results_and_failures),
		cmocka_unit_test(the_least_recently_used_goes_and_downloads_stay),
		cmocka_unit_test(what_is_on_trial_stays_only_if_it_is_used_twice),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
