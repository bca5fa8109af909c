#include "fleet/release_clues.h"

#include "base/text.h"
#include "fleet/schema.h"

/* The newest, since the agent of a paused cluster, or one that is no longer used, stays behind. */
static void note_agent(void *context, json_t *record)
{
	struct sv_installed *newest = context;
	const char *version = sv_text_at(record, "data", "version");
	int64_t number = sv_version_number(version);
	if (number <= newest->number)
		return;
	free(newest->name);
	*newest = (struct sv_installed){SV_EVIDENCE_AGENTS, number, sv_copy(version)};
}

/* The management cluster's own agents, and in agentless mode those of all clusters. */
static struct sv_installed ask_agents(struct sv_management_cache *cache, const char *namespace)
{
	struct sv_installed newest = {0};
	struct sv_list lists[] = {
		{"v1", "ConfigMap", .label_selector = "version.projectsveltos.io/agenttype"},
		{"v1", "ConfigMap", namespace,
		 .field_selector = "metadata.name=sveltos-agent-version"},
		{"v1", "ConfigMap", namespace,
		 .field_selector = "metadata.name=drift-detection-version"},
	};
	for (size_t i = 0; i < SV_COUNT(lists); i++) {
		lists[i].skip_managed_fields = true;
		lists[i].each = note_agent;
		lists[i].context = &newest;
	}
	sv_cache_list(cache, lists, SV_COUNT(lists));
	for (size_t i = 0; i < SV_COUNT(lists); i++)
		sv_list_clear(&lists[i]);
	return newest;
}

static struct sv_installed ask_definitions(struct sv_management_cache *cache)
{
	json_auto_t *schema = sv_schema_read(cache);
	if (!schema)
		return (struct sv_installed){0};
	struct sv_schema_age age = sv_schema_age(schema);
	sv_auto_free char *first = sv_version_minor_text(age.first);
	sv_auto_free char *last = sv_version_minor_text(age.before - 1);
	char *name = NULL;
	if (age.before == SV_FIRST_UNKNOWN)
		name = sv_format("%s or later", first);
	else
		name = sv_equal(first, last) ? sv_copy(first) : sv_format("%s to %s", first, last);
	return (struct sv_installed){SV_EVIDENCE_CRDS, age.before - 1, name};
}

struct sv_installed sv_release_from_clues(struct sv_management_cache *cache, const char *namespace)
{
	struct sv_installed by_agents = ask_agents(cache, namespace);
	return by_agents.evidence ? by_agents : ask_definitions(cache);
}
