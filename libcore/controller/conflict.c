#include "controller/conflict.h"

#include "base/buffer.h"
#include "base/text.h"
#include "controller/failure.h"
#include "fleet/identity.h"

#define SUMMARY_LEAD "ClusterSummary "
#define SUMMARY_TAIL " managing it"
#define PROFILE_PREFIX "p--"

/* With -p the holder's summary is not read, but its name spells out its profile. */
static char *profile_of(const struct sv_cluster *cluster, const char *name)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (sv_equal(cluster->summaries[i]->name, name))
			return sv_copy(cluster->summaries[i]->profile->id);
	sv_auto_free char *type = sv_lower(cluster->type);
	sv_auto_free char *suffix = sv_format("-%s-%s", type, cluster->name);
	if (!sv_ends(name, suffix))
		return sv_format("ClusterSummary/%s", name);
	sv_auto_free char *stem = sv_copy_bytes(name, strlen(name) - strlen(suffix));
	return sv_starts(stem, PROFILE_PREFIX)
		       ? sv_profile_id("Profile", cluster->namespace, stem + strlen(PROFILE_PREFIX))
		       : sv_profile_id("ClusterProfile", "", stem);
}

/* Finds the next "ClusterSummary NAME managing it". `*end` is set to what follows it. */
static const char *find_mention(const char *text, char **name, const char **end)
{
	for (const char *at = text; (at = strstr(at, SUMMARY_LEAD)); at++) {
		const char *word = at + strlen(SUMMARY_LEAD);
		size_t length = strcspn(word, " ");
		if (!sv_starts(word + length, SUMMARY_TAIL))
			continue;
		*name = sv_copy_bytes(word, length);
		*end = word + length + strlen(SUMMARY_TAIL);
		return at;
	}
	return NULL;
}

char *sv_conflict_holder(const struct sv_cluster *cluster, const char *message)
{
	sv_auto_free char *owner =
		sv_failure_name_after(message, "currently deploying this resource is ", ";\n");
	char *space = owner ? strchr(owner, ' ') : NULL;
	if (space) {
		*space = '\0';
		/* Early releases stamped a Profile's name with its namespace. */
		const char *slash = strrchr(space + 1, '/');
		return sv_profile_id(owner, cluster->namespace, (slash ? slash : space) + 1);
	}
	sv_auto_free char *name = NULL;
	const char *end = NULL;
	return find_mention(message, &name, &end) ? profile_of(cluster, name) : NULL;
}

char *sv_conflict_naming_profiles(const struct sv_cluster *cluster, const char *message)
{
	struct sv_buffer text = {0};
	for (;;) {
		sv_auto_free char *name = NULL;
		const char *end = NULL;
		const char *mention = find_mention(message, &name, &end);
		if (!mention)
			break;
		sv_auto_free char *holder = profile_of(cluster, name);
		sv_buffer_add_bytes(&text, message, (size_t)(mention - message));
		sv_buffer_format(&text, "%s holds it", holder);
		message = end;
	}
	sv_buffer_add(&text, message);
	return sv_buffer_take(&text);
}
