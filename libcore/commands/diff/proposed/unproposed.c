#include "commands/diff/proposed/unproposed.h"

#include "commands/diff/proposed/lay.h"

static void load(struct sv_unproposed *unproposed, const struct sv_changes *changes,
		 const struct sv_scan *scan)
{
	struct sv_options options = scan->options;
	/* The proposal may give a cluster the labels that -l asks for. */
	options.selector = NULL;
	options.source = changes->sides.sources_before;
	struct sv_error *err = &unproposed->error;
	struct sv_scan *before = sv_scan_new(scan->run, options, err);
	if (before && sv_scan_connect(before, err) &&
	    sv_lay_unapplied(changes->unapplied, before, err) &&
	    sv_lay_unapplied(changes->retracted, before, err) &&
	    sv_scan_load(before, SV_EXTENT_CLUSTERS, NULL, err))
		unproposed->scan = before;
	else
		sv_scan_free(before);
}

struct sv_scan *sv_unproposed_peek(struct sv_unproposed *unproposed,
				   const struct sv_changes *changes, const struct sv_scan *scan,
				   struct sv_error *err)
{
	pthread_mutex_lock(&unproposed->lock);
	if (!unproposed->scan && !unproposed->error.code)
		load(unproposed, changes, scan);
	pthread_mutex_unlock(&unproposed->lock);
	if (!unproposed->scan)
		sv_error_copy(err, &unproposed->error);
	return unproposed->scan;
}

void sv_unproposed_clear(struct sv_unproposed *unproposed)
{
	sv_scan_free(unproposed->scan);
	sv_error_clear(&unproposed->error);
	pthread_mutex_destroy(&unproposed->lock);
}

struct sv_intents sv_intents_in(struct sv_scan *scan, const struct sv_cluster *cluster,
				struct sv_cluster *as_ready)
{
	const struct sv_cluster *own =
		scan ? sv_fleet_cluster_peek(scan->fleet, cluster->type, cluster->namespace,
					     cluster->name)
		     : NULL;
	if (!own)
		return (struct sv_intents){0};
	if (as_ready && !own->ready) {
		*as_ready = *own;
		as_ready->ready = true;
		own = as_ready;
	}
	return sv_intents_find(scan->fleet, sv_scan_matcher_peek(scan), own);
}
