#include "base/teardown.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	LISTING_BYTES = 512,
	REMOVAL_TRIES = 50,
	REMOVAL_PAUSE_MS = 10,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sigset_t holders_signals;
static struct sv_teardown_entry *entries;

void sv_teardown_hold(void)
{
	sigset_t all, earlier;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &earlier);
	pthread_mutex_lock(&lock);
	holders_signals = earlier;
}

void sv_teardown_release(void)
{
	int cause = errno;
	sigset_t earlier = holders_signals;
	pthread_mutex_unlock(&lock);
	pthread_sigmask(SIG_SETMASK, &earlier, NULL);
	errno = cause;
}

void sv_teardown_add(struct sv_teardown_entry *entry)
{
	entry->next = entries;
	entries = entry;
}

void sv_teardown_drop(const struct sv_teardown_entry *entry)
{
	struct sv_teardown_entry **link = &entries;
	while (*link && *link != entry)
		link = &(*link)->next;
	if (*link)
		*link = entry->next;
}

struct sv_teardown_entry *sv_teardown_find_peek(const char *path)
{
	struct sv_teardown_entry *entry = entries;
	while (entry && (!entry->path || strcmp(entry->path, path) != 0))
		entry = entry->next;
	return entry;
}

static bool remove_at(int parent, const char *name);

static void remove_child(int directory, const char *name)
{
	if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
		remove_at(directory, name);
}

static void remove_children(int directory)
{
#ifdef __GLIBC__
	/* opendir() and nftw() allocate. */
	_Alignas(struct dirent64) char listing[LISTING_BYTES];
	for (ssize_t length; (length = getdents64(directory, listing, sizeof(listing))) > 0;) {
		for (const char *at = listing; at < listing + length;) {
			const struct dirent64 *child = (const void *)at;
			remove_child(directory, child->d_name);
			at += child->d_reclen;
		}
	}
#else
	DIR *listing = fdopendir(fcntl(directory, F_DUPFD_CLOEXEC, 0));
	for (const struct dirent *child; listing && (child = readdir(listing));)
		remove_child(directory, child->d_name);
	if (listing)
		closedir(listing);
#endif
}

static bool remove_at(int parent, const char *name)
{
	int directory = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (directory >= 0) {
		remove_children(directory);
		close(directory);
	}
	return unlinkat(parent, name, directory >= 0 ? AT_REMOVEDIR : 0) == 0 || errno == ENOENT;
}

bool sv_remove_tree(const char *path)
{
	/* Another thread, or a program that is dying, may still be adding a file. */
	for (int tries = 1; !remove_at(AT_FDCWD, path); tries++) {
		if (errno != ENOTEMPTY || tries == REMOVAL_TRIES)
			return false;
		poll(NULL, 0, REMOVAL_PAUSE_MS);
	}
	return true;
}

void sv_teardown(void)
{
	sv_teardown_hold();
	for (const struct sv_teardown_entry *entry = entries; entry; entry = entry->next)
		if (entry->process && kill(entry->process, SIGKILL) == 0)
			waitpid(entry->process < 0 ? -entry->process : entry->process, NULL, 0);
	for (const struct sv_teardown_entry *entry = entries; entry; entry = entry->next)
		if (entry->path)
			sv_remove_tree(entry->path);
}
