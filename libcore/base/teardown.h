/*
 * What a process that ends abruptly must not leave behind: private files and child programs.
 * Nothing here allocates, so all of it works when memory has run out, and in a signal handler.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* A file or tree to remove, or a process to kill; a negative `process` is a whole group. */
struct sv_teardown_entry {
	const char *path;
	pid_t process;
	struct sv_teardown_entry *next;
};

/*
 * Between these two calls, no teardown begins and this thread gets no signal. Create a file or
 * process and add its entry within one hold, and allocate nothing there. They keep errno.
 */
void sv_teardown_hold(void);
void sv_teardown_release(void);

/* These three need the hold. An entry is borrowed until it is dropped. */
void sv_teardown_add(struct sv_teardown_entry *entry);
void sv_teardown_drop(const struct sv_teardown_entry *entry);
struct sv_teardown_entry *sv_teardown_find_peek(const char *path);

/* Kills or removes each entry. It never releases the hold, so the caller must end the process. */
void sv_teardown(void);

/* Like rm -rf; never follows a link. Sets errno. */
bool sv_remove_tree(const char *path);
