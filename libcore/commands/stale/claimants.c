#include "commands/stale/claimants.h"

#include "doc/json_text.h"
#include "judge/binding/binding.h"
#include "judge/stale/leftover.h"
#include "karmada/binding.h"
#include "karmada/evidence/visit.h"
#include "kube/transport/read.h"

struct sv_claimants {
	const struct sv_scan *scan;
	pthread_mutex_t lock;
	json_t *bindings; /* as text, by the key of their template; NULL until they are read */
	struct sv_error bindings_unread;
	json_t *listed_kinds;
	json_t *templates; /* of those kinds, as a set of keys */
};

struct sv_claimants *sv_claimants_new(const struct sv_scan *scan)
{
	struct sv_claimants *claimants = sv_alloc(1, sizeof(*claimants));
	*claimants = (struct sv_claimants){scan, .listed_kinds = json_object(),
					   .templates = json_object()};
	pthread_mutex_init(&claimants->lock, NULL);
	return claimants;
}

void sv_claimants_free(struct sv_claimants *claimants)
{
	pthread_mutex_destroy(&claimants->lock);
	json_decref(claimants->bindings);
	sv_error_clear(&claimants->bindings_unread);
	json_decref(claimants->listed_kinds);
	json_decref(claimants->templates);
	free(claimants);
}

static void keep_binding(void *context, const struct sv_binding_evidence *evidence)
{
	struct sv_claimants *claimants = context;
	const struct sv_scan *scan = claimants->scan;
	if (sv_at(evidence->binding, "unbound"))
		return;
	struct sv_binding_context judging = {{scan->fleet, sv_run_now(scan->run)},
					     &scan->run->health_rules};
	sv_auto_finding health = sv_binding_judge(&judging, evidence);
	json_auto_t *binding = json_copy((json_t *)evidence->binding);
	json_object_del(binding, "status");
	if (health.verdict != SV_HEALTHY)
		json_object_set_new(binding, "trouble",
				    sv_json_format("%s (%s)", sv_verdict_name_peek(health.verdict),
						   sv_text_at(health.details, "message")));
	const struct sv_error *doubts[] = {evidence->members_unread, evidence->template_unread,
					   evidence->works_unread, &judging.rule_failure};
	for (size_t i = 0; i < SV_COUNT(doubts); i++)
		if (doubts[i] && doubts[i]->code)
			json_object_set_new(binding, "unread", sv_read_error_to_json(doubts[i]));
	sv_error_clear(&judging.rule_failure);
	sv_auto_free char *key = sv_ref_key(sv_binding_template(binding));
	sv_auto_free char *text = sv_json_dump(binding, SV_JSON_PLAIN);
	json_object_set_new(claimants->bindings, key, json_string_nocheck(text));
}

static void read_bindings(struct sv_claimants *claimants)
{
	struct sv_error *err = &claimants->bindings_unread;
	claimants->bindings = json_object();
	sv_auto(sv_selection_freep) struct sv_selection *all =
		sv_selection_new(&(struct sv_options){0}, err);
	sv_auto(sv_plane_freep) struct sv_plane *plane = sv_plane_load(
		claimants->scan->access.cache, all, claimants->scan->options.show_secrets, err);
	if (!plane)
		return;
	const struct sv_error *unread = sv_plane_error_peek(plane, plane->binding_lists);
	if (unread)
		sv_error_copy(err, unread);
	else
		sv_plane_each(plane, keep_binding, claimants);
}

json_t *sv_claimants_binding(struct sv_claimants *claimants, struct sv_ref copy,
			     struct sv_error *err)
{
	pthread_mutex_lock(&claimants->lock);
	if (!claimants->bindings)
		read_bindings(claimants);
	pthread_mutex_unlock(&claimants->lock);
	if (claimants->bindings_unread.code) {
		sv_error_copy(err, &claimants->bindings_unread);
		return NULL;
	}
	sv_auto_free char *key = sv_ref_key(copy);
	const json_t *text = json_object_get(claimants->bindings, key);
	json_auto_t *binding =
		text ? sv_json_parse_own(json_string_value(text), json_string_length(text), err)
		     : NULL;
	if (!sv_at(binding, "unread"))
		return json_incref(binding);
	sv_read_error_from_json(sv_at(binding, "unread"), err);
	return NULL;
}

static void keep_template(void *templates, json_t *template)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_of(template));
	if (!sv_object_is_deleting(template))
		json_object_set_new(templates, key, json_true());
}

static void list_templates(struct sv_claimants *claimants, struct sv_ref ref, struct sv_error *err)
{
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *any_version = sv_format("%s/", group);
	sv_auto(sv_list_clear) struct sv_list list = {
		any_version,           ref.kind,
		.metadata_only = true, .skip_managed_fields = true,
		.each = keep_template, .context = claimants->templates};
	if (sv_cache_list(claimants->scan->access.cache, &list, 1) ||
	    list.error.code == SV_NOT_SERVED)
		sv_kinds_add(claimants->listed_kinds, ref);
	else
		sv_error_copy(err, &list.error);
}

bool sv_claimants_have_template(struct sv_claimants *claimants, struct sv_ref copy,
				struct sv_error *err)
{
	sv_auto_free char *key = sv_ref_key(copy);
	pthread_mutex_lock(&claimants->lock);
	if (!sv_kinds_include(claimants->listed_kinds, copy.api_version, copy.kind))
		list_templates(claimants, copy, err);
	bool exists = json_object_get(claimants->templates, key);
	pthread_mutex_unlock(&claimants->lock);
	return exists;
}
