/*
 * A live object was made by the spec and sources that are deployed. A proposal may drop or move
 * their secret values, so they are rendered as well, to tell which those are.
 */
#include "commands/diff/masks.h"

#include "base/text.h"
#include "controller/stamps.h"
#include "desired/applied.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "desired/search.h"
#include "doc/json_text.h"
#include "fleet/spec_secrets.h"

struct deployed_render {
	struct sv_releases *own_releases;
	struct sv_desired *desired;
	struct sv_map objects;  /* by sv_located_key() */
	struct sv_map releases; /* likewise */
};

static void deployed_render_free(void *value)
{
	struct deployed_render *render = value;
	sv_map_clear(&render->objects, NULL);
	sv_map_clear(&render->releases, NULL);
	sv_desired_free(render->desired);
	sv_releases_free(render->own_releases);
	free(render);
}

void sv_step_masks_clear(struct sv_step_masks *masks)
{
	sv_map_clear(&masks->deployed, deployed_render_free);
	sv_map_clear(&masks->noted, NULL);
	sv_secrets_free(masks->names);
}

static void index_once(struct sv_map *map, struct sv_ref ref, bool local, void *value)
{
	sv_auto_free char *key = sv_located_key(ref, local);
	if (!sv_map_get_peek(map, key))
		sv_map_put(map, key, value);
}

static void index_objects(struct sv_map *map, const struct sv_wanted_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		index_once(map, sv_ref_of(list->all[i].object), list->all[i].local, &list->all[i]);
}

static bool deployed_spec_reads_secrets(const struct sv_step *step)
{
	return step->intent->present && sv_spec_reads_secrets(step->intent->present->spec);
}

static bool may_have_looked_up(const struct sv_wanted_release *release)
{
	return release && release->stored && release->stored->may_look_up;
}

/* The deployed chart may look up a Secret that the next one does not. */
static bool deployed_may_read_secrets(const struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	bool replaced = release && (step->removes || release->action != SV_RELEASE_NOTHING);
	return deployed_spec_reads_secrets(step) ||
	       (replaced && step->intent->present && may_have_looked_up(release));
}

/* For want of the chart, nothing tells which of the stored values it looked up. */
static bool is_unexplained(const struct sv_wanted *deployed)
{
	return deployed && deployed->stored && may_have_looked_up(deployed->release);
}

static struct deployed_render *render_deployed(const struct sv_step_masks *masks,
					       const struct sv_step *step)
{
	struct sv_cluster_client *client = masks->diff->job->client;
	const struct sv_part *part = step->intent->parts[step->feature];
	sv_auto_error ignored = {0}; /* without a way in, fewer values are shown */
	struct sv_target target = {
		.api = sv_client_api_peek(client, step->intent->summary, &ignored),
		.management = sv_client_management_peek(client),
		.helm = deployed_may_read_secrets(step) ? SV_HELM_RENDERED : SV_HELM_STORED_ONLY,
		.unproposed = true,
	};
	struct deployed_render *render = sv_alloc(1, sizeof(*render));
	render->own_releases = target.api && !part ? sv_releases_new(target.api) : NULL;
	target.releases = part ? part->releases : render->own_releases;
	const struct sv_desired *desired = render->desired = sv_desired_new(
		masks->scan->renderer, step->intent->present, step->feature, &target);
	index_objects(&render->objects, &desired->objects);
	for (size_t i = 0; i < desired->release_count; i++) {
		struct sv_wanted_release *release = desired->releases[i];
		/* For want of the chart, the stored manifest is searched. */
		index_objects(&render->objects, &release->stored_objects);
		index_once(&render->releases, sv_release_ref(release->namespace, release->name),
			   false, release);
	}
	return render;
}

static const struct deployed_render *deployed_peek(struct sv_step_masks *masks,
						   const struct sv_step *step)
{
	sv_auto_free char *key = sv_format("%s %d %d", step->intent->summary->profile->id,
					   step->feature, deployed_may_read_secrets(step));
	struct deployed_render *render = sv_map_get_peek(&masks->deployed, key);
	if (!render) {
		render = render_deployed(masks, step);
		sv_map_put(&masks->deployed, key, render);
	}
	return render;
}

static void *find_peek(const struct sv_map *map, const struct sv_step *step)
{
	sv_auto_free char *key = sv_located_key(sv_step_ref(step), step->local);
	return sv_map_get_peek(map, key);
}

static void add_own_render(struct sv_mask *mask, const struct sv_step *step)
{
	const struct sv_desired *desired = step->intent->parts[step->feature]->desired;
	if (step->whole_release)
		sv_mask_add_values(mask, desired, step->release);
	else
		sv_mask_add_wanted(mask, desired, step->wanted);
}

static void add_deployed_values(struct sv_mask *mask, struct sv_step_masks *masks,
				const struct sv_step *step)
{
	const struct deployed_render *render = deployed_peek(masks, step);
	const struct sv_wanted_release *release = find_peek(&render->releases, step);
	if (release)
		sv_mask_add_values(mask, render->desired, release);
	if (!release || (release->origin->secret && release->action != SV_RELEASE_NOTHING))
		sv_mask_distrust_live(mask, render->desired);
}

static bool has_made(const struct sv_wanted *wanted, const json_t *live)
{
	if (wanted->release)
		return wanted->stored || (wanted->release->action == SV_RELEASE_NOTHING &&
					  !wanted->release->lost_secret);
	return sv_wanted_has_hash(wanted, sv_object_annotation(live, SV_KEY("hash")));
}

static void add_deployed_object(struct sv_mask *mask, struct sv_step_masks *masks,
				const struct sv_step *step)
{
	const struct deployed_render *render =
		deployed_may_read_secrets(step) ? deployed_peek(masks, step) : NULL;
	const struct sv_wanted *deployed = render ? find_peek(&render->objects, step) : NULL;
	struct sv_stamps stamps = sv_stamps_read(step->live);
	bool made_it = deployed && has_made(deployed, step->live);
	if (!made_it && has_made(step->wanted, step->live))
		return;
	bool unknown = !deployed && render && !render->desired->complete &&
		       sv_spec_spreads_secrets(step->intent->present->spec);
	if (unknown || is_unexplained(deployed) ||
	    (!made_it && sv_equal(stamps.reference.kind, "Secret")))
		sv_mask_add_unrendered(mask, step->live, false, NULL);
	else if (deployed)
		sv_mask_add_wanted(mask, render->desired, deployed);
	if (!made_it && (step->wanted->origin->secret || (deployed && deployed->origin->secret)))
		sv_mask_distrust_live(mask, render ? render->desired
						   : step->intent->parts[step->feature]->desired);
}

static void add_removed_object(struct sv_mask *mask, struct sv_step_masks *masks,
			       const struct sv_step *step)
{
	const struct sv_summary *present = step->intent->present;
	const struct deployed_render *render = present ? deployed_peek(masks, step) : NULL;
	const struct sv_wanted *deployed = render ? find_peek(&render->objects, step) : NULL;
	if (!deployed || is_unexplained(deployed)) {
		bool plain = present && sv_source_is_plain(masks->diff->job->scan->access.cache,
							   present->spec, step->live);
		sv_mask_add_unrendered(mask, step->live, plain,
				       render ? sv_desired_secrets_peek(render->desired) : NULL);
		return;
	}
	sv_mask_add_wanted(mask, render->desired, deployed);
	if (deployed->origin->secret && !has_made(deployed, step->live))
		sv_mask_distrust_live(mask, render->desired);
}

struct sv_mask sv_step_mask(struct sv_step_masks *masks, const struct sv_step *step,
			    const struct sv_step *baseline)
{
	struct sv_mask mask = {0};
	if (masks->diff->job->scan->options.show_secrets || step->action == SV_NO_ACTION)
		return mask;
	if (step->removes) {
		if (!step->whole_release && masks->diff->job->scan->options.full)
			add_removed_object(&mask, masks, step);
		return mask;
	}
	add_own_render(&mask, step);
	if (baseline && baseline->action == SV_WOULD_UPDATE && !baseline->removes)
		add_own_render(&mask, baseline);
	if (step->whole_release && deployed_spec_reads_secrets(step))
		add_deployed_values(&mask, masks, step);
	else if (step->live)
		add_deployed_object(&mask, masks, step);
	return mask;
}
