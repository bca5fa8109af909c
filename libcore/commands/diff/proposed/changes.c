#include "commands/diff/proposed/changes.h"
#include "base/clock.h"
#include "base/text.h"
#include "desired/desired.h"
#include "desired/proposal/proposal.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "judge/diff/sets.h"

bool sv_changes_are_requested(const struct sv_options *options)
{
	return sv_options_have_files(options) || json_array_size(options->deletions);
}

static bool is_set(const json_t *object)
{
	return sv_object_is(object, SV_LIB_GROUP, "ClusterSet") ||
	       sv_object_is(object, SV_LIB_GROUP, "Set");
}

struct sv_proposed *sv_proposed_peek(const struct sv_changes *changes, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_map_get_peek(&changes->all, key);
}

static struct sv_proposed *record(struct sv_changes *changes, const json_t *object,
				  const char *place)
{
	struct sv_ref ref = sv_ref_of(object);
	sv_auto_free char *key = sv_ref_key(ref);
	sv_auto_free char *what = sv_ref_describe(ref);
	struct sv_proposed *proposed = sv_alloc(1, sizeof(*proposed));
	proposed->label = sv_format("%s: %s", place, what);
	proposed->selects = is_set(object) || sv_object_is_cluster(object);
	proposed->name = sv_ref_to_json(ref);
	sv_map_put(&changes->all, key, proposed);
	return proposed;
}

/* Other groups' kinds may arrive with the proposal; in these two, an unknown one is misspelt. */
static bool check_kind(struct sv_management_cache *cache, struct sv_ref ref, const char *place,
		       struct sv_error *err)
{
	if (!sv_one_of(ref.api_version, "v1", SV_CONFIG_API))
		return true;
	sv_auto_lease lease = sv_cache_lease(cache);
	sv_auto_error cause = {0};
	if (sv_api_kind_peek(lease.api, ref.api_version, ref.kind, &cause) ||
	    cause.code != SV_NOT_SERVED)
		return true;
	return sv_fail(err, SV_INVALID,
		       "%s: the management cluster has no kind %s in %s; check its spelling", place,
		       ref.kind, ref.api_version);
}

static bool lay_files(struct sv_changes *changes, struct sv_scan *scan,
		      struct sv_findings *findings, const json_t *files, struct sv_error *err)
{
	sv_auto(sv_proposal_freep) struct sv_proposal *proposal =
		sv_proposal_new(files, sv_scan_default_namespace_peek(scan));
	sv_json_each(object, proposal->objects) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		const char *place = sv_text_at(proposal->places, key);
		if (!check_kind(scan->access.cache, sv_ref_of(object), place, err))
			return false;
		struct sv_proposed *proposed = record(changes, object, place);
		proposed->file = sv_copy(sv_text_at(proposal->entries, key, "file"));
		proposed->line = sv_integer_at(proposal->entries, key, "line");
		proposed->derived = sv_equal(proposed->file, scan->options.kustomize);
	}
	bool laid = sv_proposal_overlay(proposal, scan->access.cache, err);
	sv_json_each(warning, proposal->warnings)
		sv_findings_note(findings, SV_NO_PLACE, "%s", sv_json_text_peek(warning));
	changes->refusals = json_incref(proposal->refusals);
	return laid;
}

/* Other projects have a Cluster, a Profile and a ClusterProfile too. */
static const struct sv_kind *kind_named_peek(struct sv_api *api, const char *word,
					     struct sv_error *err)
{
	const struct sv_kinds *kinds = sv_api_kinds_peek(api, err);
	const struct sv_kind *found = NULL;
	for (size_t i = 0; kinds && i < kinds->count; i++) {
		const struct sv_kind *kind = &kinds->kinds[i];
		if (sv_kind_is_named(word, kind->api_version, kind->kind) &&
		    (!found ||
		     sv_one_of(kind->group, "", SV_CONFIG_GROUP, SV_LIB_GROUP, SV_CAPI_GROUP)))
			found = kind;
	}
	if (kinds && !found)
		sv_error_set(err, SV_INVALID, "the management cluster has no kind %s", word);
	return found;
}

static json_t *read_to_delete(struct sv_scan *scan, const char *text, struct sv_error *err)
{
	json_auto_t *parts = sv_json_split(text, '/');
	size_t count = json_array_size(parts);
	sv_auto_lease lease = sv_cache_lease(scan->access.cache);
	if (count != 2 && count != 3) {
		sv_error_set(err, SV_INVALID, "write KIND/NAME or KIND/NAMESPACE/NAME");
		return NULL;
	}
	const struct sv_kind *kind =
		kind_named_peek(lease.api, sv_json_text_peek(json_array_get(parts, 0)), err);
	if (!kind)
		return NULL;
	if (count == 3 && !kind->namespaced) {
		sv_error_set(err, SV_INVALID, "a %s has no namespace; write KIND/NAME", kind->kind);
		return NULL;
	}
	const char *namespace = count == 3 ? sv_json_text_peek(json_array_get(parts, 1))
					   : sv_scan_default_namespace_peek(scan);
	json_t *object = sv_api_get(
		lease.api,
		(struct sv_ref){kind->api_version, kind->kind, kind->namespaced ? namespace : "",
				sv_json_text_peek(json_array_get(parts, count - 1))},
		err);
	if (err->code == SV_NOT_FOUND && kind->namespaced && count == 2)
		sv_error_set(err, SV_NOT_FOUND, "%s; write KIND/NAMESPACE/NAME", err->text);
	return object;
}

/* A profile or cluster stays, being deleted, for as long as Sveltos cleans up after it. */
static bool lay_deletion(struct sv_changes *changes, struct sv_scan *scan, const char *text,
			 struct sv_error *err)
{
	json_auto_t *object = read_to_delete(scan, text, err);
	if (!object)
		return sv_fail_within(err, "--delete %s", text);
	const struct sv_proposed *earlier = sv_proposed_peek(changes, sv_ref_of(object));
	if (earlier)
		return sv_starts(earlier->label, "--delete") ||
		       sv_fail(err, SV_INVALID, "--delete %s contradicts %s; leave out one of them",
			       text, earlier->label);
	record(changes, object, "--delete")->deleted = true;
	sv_auto_free char *now = sv_time_format(sv_run_now(scan->run));
	sv_json_set_text(sv_at(object, "metadata"), "deletionTimestamp", now);
	bool lingers = sv_object_is_profile(object) || sv_object_is_cluster(object);
	sv_cache_overlay(scan->access.cache, sv_ref_of(object), lingers ? object : NULL);
	return true;
}

static bool select_anew(struct sv_scan *scan, struct sv_findings *findings, struct sv_ref ref,
			struct sv_error *err)
{
	sv_auto_error ignored = {0}; /* the matcher reports a set that cannot be read */
	json_auto_t *set = json_deep_copy(sv_cache_get_peek(scan->access.cache, ref, &ignored));
	if (!set)
		return true;
	bool arbitrary = false;
	json_t *selected = sv_set_select(set, scan->fleet, &arbitrary, err);
	if (!selected)
		return sv_fail_within(err, "%s %s", ref.kind, ref.name);
	if (arbitrary)
		sv_findings_note(findings, SV_NO_PLACE,
				 "%s %s has more clusters to choose from than places; Sveltos may "
				 "choose others than those shown",
				 ref.kind, ref.name);
	json_object_set_new(sv_json_ensure_object_peek(set, "status"), "selectedClusterRefs",
			    selected);
	sv_cache_overlay(scan->access.cache, ref, set);
	return true;
}

static struct sv_ref set_ref(const struct sv_profile *profile, const json_t *name)
{
	return (struct sv_ref){SV_LIB_API, *profile->namespace ? "Set" : "ClusterSet",
			       profile->namespace, sv_json_text_peek(name)};
}

static bool select_sets_anew(const struct sv_changes *changes, struct sv_scan *scan,
			     struct sv_findings *findings, struct sv_error *err)
{
	bool selects = false;
	for (size_t i = 0; i < changes->all.count; i++)
		selects |= ((const struct sv_proposed *)changes->all.values[i])->selects;
	for (size_t i = 0; i < scan->fleet->profile_count; i++) {
		const struct sv_profile *profile = scan->fleet->profiles[i];
		sv_json_each(name, selects ? sv_at(profile->spec, "setRefs") : NULL)
			if (!select_anew(scan, findings, set_ref(profile, name), err))
				return false;
	}
	return true;
}

bool sv_changes_load(struct sv_changes *changes, struct sv_scan *scan, struct sv_findings *findings,
		     struct sv_error *err)
{
	const struct sv_options *options = &scan->options;
	changes->lines = sv_file_lines_new();
	if (!sv_changes_are_requested(options))
		return sv_scan_load_sveltos(scan, SV_EXTENT_NEIGHBOURS, findings, err);
	json_auto_t *files = sv_options_have_files(options)
				     ? sv_proposal_read(options, scan->access.options.secrets,
							scan->run->cancelled, err)
				     : json_array();
	if (!files || !sv_scan_connect(scan, err) ||
	    !lay_files(changes, scan, findings, files, err))
		return false;
	sv_json_each(text, options->deletions)
		if (!lay_deletion(changes, scan, sv_json_text_peek(text), err))
			return false;
	return sv_scan_load_sveltos(scan, SV_EXTENT_CLUSTERS, findings, err) &&
	       select_sets_anew(changes, scan, findings, err);
}

static void proposed_free(void *value)
{
	struct sv_proposed *proposed = value;
	json_decref(proposed->name);
	free(proposed->label);
	free(proposed->file);
	free(proposed);
}

void sv_changes_clear(struct sv_changes *changes)
{
	sv_file_lines_free(changes->lines);
	sv_map_clear(&changes->all, proposed_free);
	json_decref(changes->refusals);
}

static bool uses(const struct sv_changes *changes, struct sv_ref ref)
{
	struct sv_proposed *proposed = sv_proposed_peek(changes, ref);
	if (proposed)
		proposed->used = true;
	return proposed != NULL;
}

bool sv_changes_touch(const struct sv_changes *changes, struct sv_renderer *renderer,
		      const struct sv_intent *intent)
{
	const struct sv_summary *summary = intent->summary;
	bool touched = uses(changes, sv_ref_of(summary->profile->object));
	touched |= uses(changes, sv_ref_of(summary->cluster->object));
	sv_json_each(name, sv_at(summary->spec, "setRefs"))
		uses(changes, set_ref(summary->profile, name));
	json_auto_t *sources = sv_summary_sources(renderer, summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources) {
		struct sv_ref ref = sv_ref_from_json(source);
		touched |=
			uses(changes, ref) || (!changes->all.count && sv_flux_kind_peek(ref.kind) &&
					       sv_renderer_has_checkout(renderer, ref));
	}
	return touched;
}

void sv_changes_note_unused(const struct sv_changes *changes, struct sv_findings *findings)
{
	for (size_t i = 0; i < changes->all.count; i++) {
		const struct sv_proposed *proposed = changes->all.values[i];
		if (!proposed->used)
			sv_findings_note(findings, SV_NO_PLACE,
					 "%s has no bearing on the selected clusters",
					 proposed->label);
	}
}
