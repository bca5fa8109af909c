#include "report/place.h"

#include "base/text.h"

struct sv_place sv_place_cluster(const struct sv_cluster *cluster)
{
	return cluster ? (struct sv_place){cluster->id, cluster->type} : SV_MANAGEMENT;
}

struct sv_place sv_place_summary(const struct sv_summary *summary)
{
	return (struct sv_place){summary->cluster->id, summary->cluster->type,
				 summary->profile->id};
}

struct sv_place sv_place_feature(const struct sv_summary *summary, enum sv_feature feature)
{
	return sv_place_object(summary, feature, (struct sv_ref){0});
}

struct sv_place sv_place_object(const struct sv_summary *summary, enum sv_feature feature,
				struct sv_ref ref)
{
	return (struct sv_place){summary->cluster->id, summary->cluster->type, summary->profile->id,
				 sv_feature_name_peek(feature), ref};
}

/* The addresses of a place's texts, in the order in which they sort. */
#define TEXTS_OF(place)                                                                            \
	{                                                                                          \
		&(place)->cluster, &(place)->cluster_type, &(place)->profile, &(place)->feature,   \
			&(place)->object.kind, &(place)->object.namespace, &(place)->object.name,  \
			&(place)->object.api_version                                               \
	}

/* All the texts are in one block, which begins with the first. */
struct sv_place sv_place_copy(struct sv_place place)
{
	const char **texts[] = TEXTS_OF(&place);
	size_t size = 0;
	for (size_t i = 0; i < SV_COUNT(texts); i++)
		size += strlen(sv_or(*texts[i], "")) + 1;
	char *next = sv_alloc(size, 1);
	for (size_t i = 0; i < SV_COUNT(texts); i++) {
		const char *text = sv_or(*texts[i], "");
		*texts[i] = next;
		next = stpcpy(next, text) + 1;
	}
	return place;
}

void sv_place_clear(struct sv_place *copy)
{
	free((char *)copy->cluster);
}

int sv_place_compare(const struct sv_place *left, const struct sv_place *right, enum sv_depth depth)
{
	const char *const *ours[] = TEXTS_OF(left);
	const char *const *theirs[] = TEXTS_OF(right);
	int order = 0;
	for (size_t i = 0; !order && i < depth; i++)
		order = strcmp(sv_or(*ours[i], ""), sv_or(*theirs[i], ""));
	return order || depth < SV_WHOLE_PLACE ? order : left->local - right->local;
}

size_t sv_places_find(const void *all, size_t count, size_t size, struct sv_place place,
		      enum sv_depth depth, size_t *first)
{
	const char *bytes = all;
	*first = 0;
	for (size_t end = count; *first < end;) {
		size_t middle = *first + (end - *first) / 2;
		if (sv_place_compare((const void *)(bytes + middle * size), &place, depth) < 0)
			*first = middle + 1;
		else
			end = middle;
	}
	size_t end = *first;
	while (end < count && !sv_place_compare((const void *)(bytes + end * size), &place, depth))
		end++;
	return end - *first;
}

json_t *sv_place_to_json(struct sv_place place)
{
	json_t *keys = json_object();
	sv_json_set_text(keys, "cluster", place.cluster);
	sv_json_set_text(keys, "clusterType", place.cluster_type);
	sv_json_set_text(keys, "profile", place.profile);
	sv_json_set_text(keys, "feature", place.feature);
	if (!sv_empty(place.object.kind) || !sv_empty(place.object.name))
		json_object_set_new(keys, "object", sv_ref_to_json(place.object));
	sv_json_set_text(keys, "deploymentType", place.local ? "Local" : "");
	if (place.in_management)
		json_object_set_new(keys, "inManagement", json_true());
	return keys;
}

char *sv_place_cluster_word(const struct sv_cluster *cluster)
{
	sv_auto_free char *typed = sv_format("%s/%s", cluster->type, cluster->id);
	return sv_shell_word(cluster->has_namesake ? typed : cluster->id);
}

char *sv_place_flags(const struct sv_summary *summary)
{
	sv_auto_free char *cluster_word = sv_place_cluster_word(summary->cluster);
	sv_auto_free char *profile_word = sv_shell_word(summary->profile->id);
	return sv_format("-c %s -p %s", cluster_word, profile_word);
}

/* The controller deploys whole features and releases, so only --direct repairs one object alone. */
char *sv_place_repair_command(const struct sv_summary *summary, struct sv_ref ref, const char *word)
{
	sv_auto_free char *flags = sv_place_flags(summary);
	sv_auto_free char *kind = sv_lower(ref.kind);
	sv_auto_free char *plain = sv_format("%s/%s", kind, ref.name);
	sv_auto_free char *name = sv_shell_word(sv_or(word, plain));
	sv_auto_free char *namespace = sv_shell_word(ref.namespace);
	bool release = sv_empty(ref.api_version);
	return sv_format("kubectl sveltos reconcile %s%s%s %s%s", flags,
			 *ref.namespace ? " -n " : "", *ref.namespace ? namespace : "", name,
			 release ? "" : " --direct");
}
