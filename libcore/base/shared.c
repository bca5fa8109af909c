#include "base/shared.h"

#include "base/text.h"

/* A list will do: it holds the few distinct values that the running threads use. */
struct sv_shared_entry {
	struct sv_shared_entry *next;
	char *key;
	void *value;
	size_t holders;
};

void *sv_shared_hold(struct sv_shared *shared, const char *key, void *(*make)(void *context),
		     void *context)
{
	pthread_mutex_lock(&shared->lock);
	struct sv_shared_entry *entry = shared->entries;
	while (entry && !sv_equal(entry->key, key))
		entry = entry->next;
	void *value = entry ? entry->value : make(context);
	if (entry) {
		entry->holders++;
	} else if (value) {
		entry = sv_alloc(1, sizeof(*entry));
		*entry = (struct sv_shared_entry){shared->entries, sv_copy(key), value, 1};
		shared->entries = entry;
	}
	pthread_mutex_unlock(&shared->lock);
	return value;
}

void sv_shared_drop(struct sv_shared *shared, void *value)
{
	if (!value)
		return;
	pthread_mutex_lock(&shared->lock);
	struct sv_shared_entry **link = &shared->entries;
	while (*link && (*link)->value != value)
		link = &(*link)->next;
	struct sv_shared_entry *entry = *link;
	bool last = !entry || --entry->holders == 0;
	if (entry && last) {
		*link = entry->next;
		free(entry->key);
		free(entry);
	}
	pthread_mutex_unlock(&shared->lock);
	if (last)
		shared->release(value);
}
