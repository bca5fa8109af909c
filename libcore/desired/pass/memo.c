#include "desired/pass/memo.h"

#include <pthread.h>
#include <search.h>
#include <string.h>

#include "base/encoding.h"

#define ENTRY_OVERHEAD 256
#define TRIAL_SHARE 16 /* of the budget */

struct sv_memo_entry {
	unsigned char key[SV_SHA256_BYTES];
	struct sv_made made;
	struct sv_error error;
	size_t holders;
	bool ready;
	bool reused;
	/* A ring: a queue's entries, oldest first, or those kept for good. */
	struct sv_memo_entry *previous;
	struct sv_memo_entry *next;
};

/* Entries that nobody holds. */
struct memo_queue {
	struct sv_memo_entry ring;
	size_t cost;
	size_t budget;
};

struct sv_memo {
	pthread_mutex_t lock;
	pthread_cond_t made;
	void *index;
	struct memo_queue idle;
	struct memo_queue on_trial;
	struct sv_memo_entry kept;
};

static int compare_keys(const void *left, const void *right)
{
	return memcmp(left, right, SV_SHA256_BYTES);
}

static void ring_append(struct sv_memo_entry *ring, struct sv_memo_entry *entry)
{
	entry->next = ring;
	entry->previous = ring->previous;
	ring->previous->next = entry;
	ring->previous = entry;
}

static void ring_remove(struct sv_memo_entry *entry)
{
	entry->previous->next = entry->next;
	entry->next->previous = entry->previous;
}

static size_t weight(const struct sv_memo_entry *entry)
{
	return entry->made.cost + ENTRY_OVERHEAD;
}

static void destroy(struct sv_memo *memo, struct sv_memo_entry *entry)
{
	ring_remove(entry);
	tdelete(entry, &memo->index, compare_keys);
	if (entry->made.release)
		entry->made.release(entry->made.value);
	sv_error_clear(&entry->error);
	free(entry);
}

static void destroy_ring(struct sv_memo *memo, struct sv_memo_entry *ring)
{
	while (ring->next != ring)
		destroy(memo, ring->next);
}

static struct memo_queue *queue_of(struct sv_memo *memo, const struct sv_memo_entry *entry)
{
	return entry->made.trial && !entry->reused ? &memo->on_trial : &memo->idle;
}

struct sv_memo *sv_memo_new(size_t budget)
{
	struct sv_memo *memo = sv_alloc(1, sizeof(*memo));
	pthread_mutex_init(&memo->lock, NULL);
	pthread_cond_init(&memo->made, NULL);
	struct sv_memo_entry *rings[] = {&memo->idle.ring, &memo->on_trial.ring, &memo->kept};
	for (size_t i = 0; i < SV_COUNT(rings); i++)
		rings[i]->next = rings[i]->previous = rings[i];
	memo->on_trial.budget = budget / TRIAL_SHARE;
	memo->idle.budget = budget - memo->on_trial.budget;
	return memo;
}

void sv_memo_free(struct sv_memo *memo)
{
	if (!memo)
		return;
	destroy_ring(memo, &memo->idle.ring);
	destroy_ring(memo, &memo->on_trial.ring);
	destroy_ring(memo, &memo->kept);
	pthread_cond_destroy(&memo->made);
	pthread_mutex_destroy(&memo->lock);
	free(memo);
}

static struct sv_memo_entry *entry_new(const char *const *inputs)
{
	struct sv_memo_entry *entry = sv_alloc(1, sizeof(*entry));
	sv_auto_buffer joined = {0};
	for (; *inputs; inputs++)
		sv_buffer_add_bytes(&joined, *inputs, strlen(*inputs) + 1);
	sv_sha256(joined.data, joined.length, entry->key);
	entry->holders = 1;
	return entry;
}

/* produce() and await() are called with the lock held, and release it while they work or wait. */
static void produce(struct sv_memo *memo, struct sv_memo_entry *entry, sv_maker *make,
		    const void *input)
{
	pthread_mutex_unlock(&memo->lock);
	bool made = make(input, &entry->made, &entry->error);
	if (made)
		sv_error_clear(&entry->error);
	else
		entry->made.cost = strlen(entry->error.text) + 1;
	pthread_mutex_lock(&memo->lock);
	if (entry->made.cost == 0) {
		entry->holders++;
		ring_append(&memo->kept, entry);
	}
	entry->ready = true;
	pthread_cond_broadcast(&memo->made);
}

static void await(struct sv_memo *memo, struct sv_memo_entry *entry)
{
	if (entry->holders++ == 0) {
		ring_remove(entry);
		queue_of(memo, entry)->cost -= weight(entry);
	}
	entry->reused = true;
	while (!entry->ready)
		pthread_cond_wait(&memo->made, &memo->lock);
}

struct sv_memo_entry *sv_memo_hold(struct sv_memo *memo, const char *const *inputs, sv_maker *make,
				   const void *input, struct sv_error *err)
{
	struct sv_memo_entry *fresh = entry_new(inputs);
	pthread_mutex_lock(&memo->lock);
	struct sv_memo_entry **slot = tsearch(fresh, &memo->index, compare_keys);
	if (!slot)
		sv_out_of_memory();
	struct sv_memo_entry *entry = *slot;
	if (entry == fresh) {
		produce(memo, entry, make, input);
	} else {
		free(fresh);
		await(memo, entry);
	}
	pthread_mutex_unlock(&memo->lock);
	if (entry->error.code == SV_OK)
		return entry;
	sv_error_copy(err, &entry->error);
	sv_memo_drop(memo, entry);
	return NULL;
}

const void *sv_memo_value_peek(const struct sv_memo_entry *entry)
{
	return entry->made.value;
}

size_t sv_memo_cost(const struct sv_memo_entry *entry)
{
	return entry->made.cost;
}

void sv_memo_drop(struct sv_memo *memo, struct sv_memo_entry *entry)
{
	pthread_mutex_lock(&memo->lock);
	struct memo_queue *queue = queue_of(memo, entry);
	if (--entry->holders == 0) {
		ring_append(&queue->ring, entry);
		queue->cost += weight(entry);
	}
	while (queue->cost > queue->budget) {
		queue->cost -= weight(queue->ring.next);
		destroy(memo, queue->ring.next);
	}
	pthread_mutex_unlock(&memo->lock);
}
