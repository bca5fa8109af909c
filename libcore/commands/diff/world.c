#include "commands/diff/world.h"

#include "desired/desired.h"

static bool equip(struct sv_world *world, struct sv_management_cache *cache,
		  const struct sv_fleet *fleet, const struct sv_run *run, const json_t *request,
		  struct sv_error *err)
{
	world->fleet = fleet;
	world->matcher = sv_matcher_new(fleet, cache);
	struct sv_renderer_options options = sv_run_renderer_options(run);
	options.cache = cache;
	options.install = &fleet->install;
	options.request = request;
	world->renderer = sv_renderer_new(&options, err);
	return world->renderer != NULL;
}

bool sv_world_of_run(struct sv_world *world, struct sv_run *run, struct sv_error *err)
{
	return equip(world, run->access.cache, run->fleet, run, run->request, err);
}

bool sv_world_of_baseline(struct sv_world *world, struct sv_run *run, struct sv_error *err)
{
	world->own.request = json_deep_copy(run->request);
	/* The proposal may give a cluster the labels that -l asks for. */
	json_object_del(world->own.request, "selector");
	if (!sv_changes_are_requested(run->request))
		json_object_del(world->own.request, "source");
	world->own.selection = sv_selection_new(world->own.request, true, err);
	if (!world->own.selection)
		return false;
	world->own.cache = sv_cache_new(run->access.management, &run->access.options);
	world->own.fleet =
		sv_fleet_load(world->own.cache, world->own.selection, SV_EXTENT_CLUSTERS, err);
	if (!world->own.fleet)
		return sv_fail_within(err, "cannot read the management cluster");
	return equip(world, world->own.cache, world->own.fleet, run, world->own.request, err);
}

void sv_world_clear(struct sv_world *world)
{
	sv_renderer_free(world->renderer);
	sv_matcher_free(world->matcher);
	sv_fleet_free(world->own.fleet);
	sv_cache_free(world->own.cache);
	sv_selection_free(world->own.selection);
	json_decref(world->own.request);
	*world = (struct sv_world){0};
}
