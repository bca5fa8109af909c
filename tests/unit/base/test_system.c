/* Files, child processes and the worker pool. */
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/allocators.h"
#include "base/file.h"
#include "base/pool.h"
#include "base/process.h"
#include "base/teardown.h"
#include "base/text.h"
#include "kube/startup.h"
#include "support.h"

#define SHELL(script) ((const char *const[]){"sh", "-c", script, NULL})

static bool note_entry(void *seen, struct sv_walk_entry *entry, struct sv_error *err)
{
	(void)err;
	sv_buffer_format(seen, "%s:%d ", entry->relative, entry->type);
	entry->skip = sv_equal(entry->name, "hidden");
	return true;
}

TEST(files_are_replaced_whole_and_read_within_a_limit)
{
	sv_auto_error err = {0};
	sv_auto(sv_directory_discard) char *root = sv_directory_temporary(&err);
	sv_auto_free char *path = sv_format("%s/file", root);
	sv_auto_buffer text = {0};
	assert_false(sv_file_read(path, 9, &text, &err));
	assert_int_equal(err.code, SV_NOT_FOUND);
	assert_true(sv_file_write(path, "longer", 6, 0644, &err));
	assert_true(sv_file_write(path, "a\0b", 3, 0640, &err));
	assert_true(sv_file_read(path, 3, &text, &err));
	assert_memory_equal(text.data, "a\0b", 4);
	assert_false(sv_file_read(path, 2, &text, &err));
	assert_int_equal(err.code, SV_LIMIT);
	struct stat status;
	assert_int_equal(stat(path, &status), 0);
	assert_int_equal(status.st_mode & 0777, 0640);
}

TEST(walking_and_removing_do_not_follow_links)
{
	sv_auto_error err = {0};
	sv_auto(sv_directory_discard) char *root = sv_directory_temporary(&err);
	sv_auto_free char *deep = sv_format("%s/b/hidden/deep", root);
	sv_auto_free char *holder = sv_format("%s/a", root);
	sv_auto_free char *link = sv_format("%s/link", holder);
	assert_true(sv_directory_make(deep, &err) && sv_directory_make(holder, &err));
	assert_int_equal(symlink("../b", link), 0);
	sv_auto_buffer seen = {0};
	assert_true(sv_directory_walk(root, note_entry, &seen, &err));
	assert_string_equal(seen.data, "a:1 a/link:2 b:1 b/hidden:1 ");
	assert_true(sv_remove_tree(holder));
	assert_true(sv_file_is_directory(deep) && !sv_file_exists(holder));
}

static void *no_memory(size_t size)
{
	(void)size;
	return NULL;
}

/* As in a program that links the library, and has none of the plugin's guards. */
TEST(a_failed_allocation_in_jansson_aborts_and_leaves_no_files)
{
	sv_auto_error err = {0};
	sv_auto(sv_directory_discard) char *root = sv_directory_temporary(&err);
	sv_auto_free char *path = sv_format("%s/password", root);
	assert_true(sv_file_write(path, "x", 1, 0600, &err));
	pid_t child = fork();
	if (child == 0) {
		signal(SIGABRT, SIG_DFL);
		json_set_alloc_funcs(no_memory, free);
		sv_allocators_guard();
		_exit(json_object() != NULL);
	}
	int status = 0;
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
	assert_false(sv_file_exists(root));
}

TEST(a_child_gets_input_and_environment)
{
	sv_auto_error err = {0};
	size_t length = 1 << 20;
	sv_auto_free char *input = sv_alloc(length, 1);
	sv_auto_process process = {SHELL("cat; echo \"$A ${HOME-unset}\" >&2; exit 3"),
				   (const char *const[]){"A=old", "A=new", "HOME", NULL}, input,
				   length};
	assert_true(sv_process_run(&process, &err));
	assert_int_equal(process.status, 3);
	assert_int_equal(process.output.length, length);
	assert_string_equal(process.errors.data, "new unset\n");

	sv_startup();
	sv_auto_process deaf = {SHELL("kill -9 $$"), NULL, input, length};
	assert_true(sv_process_run(&deaf, &err));
	assert_int_equal(deaf.status, 128 + 9);
}

static enum sv_code failure_of(struct sv_process process)
{
	sv_auto_error err = {0};
	sv_process_run(&process, &err);
	sv_process_clear(&process);
	return err.code;
}

TEST(a_child_is_kept_within_bounds)
{
	const char *const *sleeper = SHELL("exec sleep 600");
	atomic_bool cancelled = true;
	assert_int_equal(failure_of((struct sv_process){sleeper, .timeout_ms = 20}), SV_LIMIT);
	assert_int_equal(failure_of((struct sv_process){sleeper, .cancelled = &cancelled}),
			 SV_CANCELLED);
	assert_int_equal(failure_of((struct sv_process){SHELL("exec yes"), .output_limit = 99}),
			 SV_LIMIT);
	assert_int_equal(failure_of((struct sv_process){(const char *const[]){"no-such", NULL}}),
			 SV_TOOL_MISSING);
}

struct tally {
	int runs[100];
	atomic_int ended;
	int ended_at_last_tick;
	pthread_t caller;
};

static void count_run(void *context, size_t index)
{
	struct tally *tally = context;
	tally->runs[index]++;
	tally->ended++;
}

static void count_tick(void *context)
{
	struct tally *tally = context;
	assert_true(pthread_equal(pthread_self(), tally->caller));
	tally->ended_at_last_tick = tally->ended;
}

TEST(the_pool_runs_each_job_once_and_ticks_after_the_last)
{
	for (size_t threads = 0; threads <= 8; threads += 8) {
		struct tally tally = {.caller = pthread_self()};
		sv_pool_run(SV_COUNT(tally.runs), threads, count_run, count_tick, &tally);
		for (size_t i = 0; i < SV_COUNT(tally.runs); i++)
			assert_int_equal(tally.runs[i], 1);
		assert_int_equal(tally.ended_at_last_tick, SV_COUNT(tally.runs));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(files_are_replaced_whole_and_read_within_a_limit),
		cmocka_unit_test(walking_and_removing_do_not_follow_links),
		cmocka_unit_test(a_failed_allocation_in_jansson_aborts_and_leaves_no_files),
		cmocka_unit_test(a_child_gets_input_and_environment),
		cmocka_unit_test(a_child_is_kept_within_bounds),
		cmocka_unit_test(the_pool_runs_each_job_once_and_ticks_after_the_last),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
