#include "judge/gate/belongings.h"

#include "base/text.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "doc/prose/phrases.h"
#include "fleet/identity.h"
#include "judge/stale/contents.h"
#include "options/flags.h"

#define OBJECTS_NAMED 6
#define OWNERS_NAMED 8
#define KINDS_NAMED 4
#define NOBODY "that no profile deploys"

static char *describe_release(struct sv_ref release, const struct sv_cluster *cluster)
{
	const struct sv_summary *manager =
		cluster ? sv_release_manager_peek(cluster, release) : NULL;
	return manager ? sv_format("of %s", manager->profile->id)
		       : sv_format("of the Helm release %s/%s", release.namespace, release.name);
}

static char *describe_owner(const json_t *object, const struct sv_cluster *cluster)
{
	struct sv_stamps stamps = sv_stamps_read(object);
	if (stamps.mark == SV_MARK_HELM)
		return describe_release(
			sv_release_ref(stamps.release_namespace, stamps.release_name), cluster);
	sv_auto_free char *profile =
		stamps.mark == SV_MARK_COPIED ? NULL : sv_stamps_profile_id(&stamps, cluster);
	return profile ? sv_format("of %s", profile) : sv_copy(NOBODY);
}

static bool is_helm_record(const json_t *object)
{
	return sv_object_is(object, "", "Secret") &&
	       sv_equal(sv_object_label(object, "owner"), "helm") &&
	       sv_starts(sv_object_name(object), "sh.helm.release.");
}

/* Takes over `owner`. */
static void add_once(json_t *found, const json_t *deleted, struct sv_ref ref, char *owner)
{
	sv_auto_free char *key = sv_ref_key(ref);
	json_auto_t *belonging = sv_ref_to_json(ref);
	sv_json_set_text(belonging, "owner", owner);
	if (!sv_at(deleted, key))
		json_object_set(found, key, belonging);
	free(owner);
}

json_t *sv_belongings_find(const json_t *contents, const json_t *deleted,
			   const struct sv_cluster *cluster)
{
	json_auto_t *own = json_array();
	json_auto_t *dependents = json_array();
	sv_contents_sift(contents, NULL, own, dependents);
	json_auto_t *found = json_object();
	sv_json_each(object, own) {
		struct sv_ref release = sv_release_ref(sv_object_namespace(object),
						       sv_object_label(object, "name"));
		if (is_helm_record(object))
			add_once(found, deleted, release, describe_release(release, cluster));
		else
			add_once(found, deleted, sv_ref_of(object),
				 describe_owner(object, cluster));
	}
	sv_json_each(object, dependents)
		add_once(found, deleted, sv_ref_of(object), NULL);
	json_t *belongings = json_array();
	sv_json_each_member(key, belonging, found)
		json_array_append(belongings, belonging);
	return belongings;
}

/* What holds data comes first, then what runs, so that a short list names those. */
static size_t rank(const json_t *entry)
{
	static const char *const first[] = {"PersistentVolumeClaim", "Secret",     "HelmRelease",
					    "StatefulSet",           "Deployment", "DaemonSet"};
	size_t position = 0;
	while (position < SV_COUNT(first) && !sv_equal(first[position], sv_text_at(entry, "kind")))
		position++;
	return position;
}

static int compare_entries(const json_t *left, const json_t *right)
{
	int order = (int)rank(left) - (int)rank(right);
	for (const char *const *key = SV_WORDS("kind", "namespace", "name"); *key && !order; key++)
		order = strcmp(sv_text_at(left, *key), sv_text_at(right, *key));
	return order;
}

static json_t *sorted(const json_t *entries)
{
	json_t *copy = json_deep_copy(entries);
	sv_json_sort(copy, compare_entries);
	return copy;
}

static json_t *names_by_owner(const json_t *belongings, struct sv_ref container)
{
	json_t *names = json_object();
	json_auto_t *ordered = sorted(belongings);
	sv_json_each(belonging, ordered) {
		struct sv_ref ref = sv_ref_from_json(belonging);
		if (!sv_is_crd(container))
			ref.namespace = "";
		sv_auto_free char *name = sv_ref_describe(ref);
		if (sv_at(belonging, "owner"))
			json_array_append_new(
				sv_json_ensure_array_peek(names, sv_text_at(belonging, "owner")),
				sv_json_string(name));
	}
	return names;
}

json_t *sv_belongings_describe(const json_t *belongings, struct sv_ref container)
{
	json_auto_t *by_owner = names_by_owner(belongings, container);
	json_t *phrases = json_array();
	size_t owners = 0, left_out = 0;
	sv_json_each_member(owner, names, by_owner) {
		/* Nothing brings back what nobody deploys. */
		if (!sv_equal(owner, NOBODY) && ++owners > OWNERS_NAMED) {
			left_out += json_array_size(names);
			continue;
		}
		sv_auto_free char *count = sv_phrase_count(json_array_size(names), "object");
		sv_auto_free char *some = sv_phrase_some(names, OBJECTS_NAMED, ", ");
		json_array_append_new(phrases, sv_json_format("%s %s: %s", count, owner, some));
	}
	if (left_out) {
		sv_auto_free char *count = sv_phrase_count(left_out, "object");
		sv_auto_free char *others = sv_phrase_count(owners - OWNERS_NAMED, "further owner");
		json_array_append_new(phrases, sv_json_format("%s of %s", count, others));
	}
	return phrases;
}

char *sv_unlisted_describe(const json_t *unlisted)
{
	json_auto_t *ordered = sorted(unlisted);
	json_auto_t *names = json_array();
	sv_json_each(entry, ordered) {
		sv_auto_free char *group = sv_format(
			"the kinds of %s", sv_or(sv_text_at(entry, "apiVersion"), "the cluster"));
		sv_json_add_unique(names, sv_or(sv_text_at(entry, "kind"), group));
	}
	return sv_phrase_some(names, KINDS_NAMED, ", ");
}
