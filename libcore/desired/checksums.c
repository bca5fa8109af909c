#include "desired/checksums.h"

#include <pthread.h>
#include <string.h>

#include "desired/decoy.h"
#include "desired/source/secret_values.h"

struct sv_checksums {
	pthread_mutex_t lock;
	json_t *stored; /* each is a set */
	json_t *public;
};

struct sv_checksums *sv_checksums_new(void)
{
	struct sv_checksums *checksums = sv_alloc(1, sizeof(*checksums));
	*checksums = (struct sv_checksums){PTHREAD_MUTEX_INITIALIZER, json_object(), json_object()};
	return checksums;
}

void sv_checksums_free(struct sv_checksums *checksums)
{
	if (!checksums)
		return;
	pthread_mutex_destroy(&checksums->lock);
	json_decref(checksums->stored);
	json_decref(checksums->public);
	free(checksums);
}

static void add(struct sv_checksums *checksums, json_t *set, const json_t *object)
{
	json_auto_t *digests = sv_digests_in(object);
	pthread_mutex_lock(&checksums->lock);
	sv_json_each(digest, digests)
		json_object_set_new(set, json_string_value(digest), json_true());
	pthread_mutex_unlock(&checksums->lock);
}

void sv_checksums_gather(struct sv_checksums *checksums, const struct sv_desired *desired)
{
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		for (size_t at = 0; release->given_secrets && at < release->stored_objects.count;
		     at++)
			add(checksums, checksums->stored, release->stored_objects.all[at].object);
	}
	for (size_t i = 0; i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		if (!wanted->release || !wanted->release->given_secrets || wanted->stored)
			continue;
		const struct sv_wanted *decoy = sv_wanted_decoy_peek(desired, wanted);
		if (decoy && !sv_object_is_secret(decoy->object))
			add(checksums, checksums->public, decoy->hashed);
	}
}

void sv_checksums_add_secret(const struct sv_checksums *checksums, struct sv_secrets *secrets)
{
	sv_json_each_member(digest, present, checksums->stored)
		if (!sv_at(checksums->public, digest))
			sv_secrets_add(secrets, digest, strlen(digest));
}
