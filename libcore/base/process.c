#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/teardown.h"

extern char **environ;

enum {
	STREAMS = 3,
	SERVICE = STREAMS,
	CHUNK = 64 << 10,
	ERRORS_KEPT = 64 << 10,
	POLL_MS = 50,
	EXIT_POLL_MS = 1,
	SIGNAL_STATUS = 128,
};

struct child {
	struct sv_process *process;
	pid_t pid;
	struct sv_teardown_entry teardown;
	/* By the child's descriptor number, and -1 once closed; then the service's socket. */
	struct pollfd ours[STREAMS + 1];
	size_t written;
	int64_t started_ms;
};

/* Without pipe2(), another thread's child could inherit a pipe before it is marked. */
static pthread_mutex_t spawn_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_changed(const char *entry, const char *const *changes)
{
	size_t length = strcspn(entry, "=");
	for (; changes && *changes; changes++)
		if (strcspn(*changes, "=") == length && strncmp(*changes, entry, length) == 0)
			return true;
	return false;
}

static const char **child_environment(const char *const *changes)
{
	const char **entries = NULL;
	size_t count = 0;
	for (char **entry = environ; entry && *entry; entry++)
		if (!is_changed(*entry, changes))
			*SV_APPEND(entries, count) = *entry;
	for (; changes && *changes; changes++)
		if (strchr(*changes, '=') && !is_changed(*changes, changes + 1))
			*SV_APPEND(entries, count) = *changes;
	*SV_APPEND(entries, count) = NULL;
	return entries;
}

static void close_stream(int *descriptor)
{
	if (*descriptor >= 0)
		close(*descriptor);
	*descriptor = -1;
}

static int connect_stream(struct child *child, int stream, int *theirs,
			  posix_spawn_file_actions_t *actions)
{
	int ends[2];
	if (pipe(ends) != 0)
		return errno;
	bool we_write = stream == STDIN_FILENO;
	*theirs = ends[!we_write];
	child->ours[stream] = (struct pollfd){ends[we_write], we_write ? POLLOUT : POLLIN};
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	fcntl(ends[we_write], F_SETFL, O_NONBLOCK);
	return posix_spawn_file_actions_adddup2(actions, *theirs, stream);
}

static int spawn_with(struct child *child, const posix_spawn_file_actions_t *actions)
{
	const struct sv_process *process = child->process;
	sv_auto_free const char **environment = child_environment(process->environment);
	posix_spawnattr_t attributes;
	sigset_t signals;
	posix_spawnattr_init(&attributes);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigaddset(&signals, SIGPIPE);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	/* A session of its own has no terminal, but lets us kill the child's children too. */
	bool apart = !process->inherit_input && !process->inherit_errors;
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
						      (apart ? POSIX_SPAWN_SETSID : 0));
	sv_teardown_hold();
	int failure = posix_spawnp(&child->pid, process->argv[0], actions, &attributes,
				   (char *const *)process->argv, (char *const *)environment);
	child->teardown.process = apart ? -child->pid : child->pid;
	if (!failure)
		sv_teardown_add(&child->teardown);
	sv_teardown_release();
	posix_spawnattr_destroy(&attributes);
	return failure;
}

/* Returns an errno value. */
static int spawn(struct child *child)
{
	const bool inherited[STREAMS] = {child->process->inherit_input, false,
					 child->process->inherit_errors};
	int theirs[STREAMS] = {-1, -1, -1};
	int failure = 0;
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	pthread_mutex_lock(&spawn_lock);
	for (int stream = 0; stream < STREAMS && !failure; stream++)
		if (!inherited[stream])
			failure = connect_stream(child, stream, &theirs[stream], &actions);
	if (!failure)
		failure = spawn_with(child, &actions);
	pthread_mutex_unlock(&spawn_lock);
	posix_spawn_file_actions_destroy(&actions);
	for (int stream = 0; stream < STREAMS; stream++)
		close_stream(&theirs[stream]);
	return failure;
}

static void feed(struct child *child)
{
	const struct sv_process *process = child->process;
	int *descriptor = &child->ours[STDIN_FILENO].fd;
	ssize_t put = 0;
	if (child->written < process->input_length)
		put = write(*descriptor, process->input + child->written,
			    process->input_length - child->written);
	if (put > 0)
		child->written += (size_t)put;
	if (child->written == process->input_length ||
	    (put < 0 && errno != EAGAIN && errno != EINTR))
		close_stream(descriptor);
}

static void drain(int *descriptor, struct sv_buffer *into)
{
	ssize_t got = read(*descriptor, sv_buffer_reserve(into, CHUNK), CHUNK);
	if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
		close_stream(descriptor);
	sv_buffer_set_length(into, into->length + (got > 0 ? (size_t)got : 0));
}

/* False when no stream was ready. */
static bool exchange(struct child *child, int wait_ms)
{
	struct sv_process *process = child->process;
	if (poll(child->ours, SV_COUNT(child->ours), wait_ms) <= 0)
		return false;
	if (child->ours[STDIN_FILENO].revents)
		feed(child);
	if (child->ours[STDOUT_FILENO].revents)
		drain(&child->ours[STDOUT_FILENO].fd, &process->output);
	if (child->ours[STDERR_FILENO].revents)
		drain(&child->ours[STDERR_FILENO].fd, &process->errors);
	if (child->ours[SERVICE].revents)
		process->service->serve(process->service->context);
	size_t kept = process->errors_kept ? process->errors_kept : ERRORS_KEPT;
	if (process->errors.length > kept)
		sv_buffer_set_length(&process->errors, kept);
	return true;
}

static bool within_limits(const struct child *child, struct sv_error *err)
{
	const struct sv_process *process = child->process;
	const char *name = process->argv[0];
	size_t limit = process->output_limit ? process->output_limit : SV_FILE_LIMIT;
	if (process->cancelled && *process->cancelled)
		return sv_fail(err, SV_CANCELLED, "interrupted");
	if (process->output.length > limit)
		return sv_fail(err, SV_LIMIT, "%s wrote more than the limit of %zu bytes", name,
			       limit);
	if (process->timeout_ms && sv_monotonic_ms() - child->started_ms > process->timeout_ms)
		return sv_fail(err, SV_LIMIT, "%s did not finish within %g s", name,
			       (double)process->timeout_ms / 1000);
	return true;
}

/* 0 while the child runs. Once it is reaped, its number may be another process's. */
static pid_t reap(struct child *child, int *status)
{
	sv_teardown_hold();
	pid_t ended = waitpid(child->pid, status, WNOHANG);
	if (ended != 0)
		sv_teardown_drop(&child->teardown);
	sv_teardown_release();
	return ended;
}

/* Ends when the child does: a daemon that it left behind may hold the pipes open for ever. */
static bool supervise(struct child *child, struct sv_error *err)
{
	int status = 0;
	pid_t ended = 0;
	while (ended == 0) {
		exchange(child, child->ours[STDOUT_FILENO].fd < 0 ? EXIT_POLL_MS : POLL_MS);
		if (!within_limits(child, err)) {
			kill(child->teardown.process, SIGKILL);
			while (reap(child, NULL) == 0)
				sv_sleep_ms(EXIT_POLL_MS, NULL);
			return false;
		}
		ended = reap(child, &status);
	}
	if (ended < 0) {
		sv_file_error(err, "wait for", child->process->argv[0]);
		return false;
	}
	child->process->status =
		WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
	child->ours[SERVICE].fd = -1;
	while (exchange(child, 0))
		if (!within_limits(child, err))
			return false;
	return true;
}

bool sv_process_run(struct sv_process *process, struct sv_error *err)
{
	struct child child = {process, .ours = {{-1}, {-1}, {-1}}, .started_ms = sv_monotonic_ms()};
	child.ours[SERVICE] =
		(struct pollfd){process->service ? process->service->socket : -1, POLLIN};
	const char *name = process->argv[0];
	int failure = spawn(&child);
	if (failure == ENOENT) {
		sv_error_set(err, SV_TOOL_MISSING, "%s %s", name,
			     strchr(name, '/') ? "does not exist" : "is not on PATH");
	} else if (failure) {
		errno = failure;
		sv_file_error(err, "run", name);
	}
	bool ok = !failure && supervise(&child, err);
	for (int stream = 0; stream < STREAMS; stream++)
		close_stream(&child.ours[stream].fd);
	return ok;
}

void sv_process_clear(struct sv_process *process)
{
	sv_buffer_clear(&process->output);
	sv_buffer_clear(&process->errors);
}
