#include "desired/helm/regenerated.h"

#include "base/clock.h"
#include "desired/helm/keeping.h"
#include "desired/helm/steps.h"
#include "desired/pass/objects.h"
#include "doc/masking/secret_data.h"
#include "doc/pointer.h"

/* A value with few possibilities, such as a minute, may well come out the same twice. */
#define MOST_TRIALS 4
#define CLOCK_POLL_MS 20

struct search {
	struct sv_pass *pass;
	struct sv_wanted_release *release;
	struct sv_map stored; /* each stored object, by key_in() */
};

/* Whether Sveltos has nothing new to deploy, so that a difference is likely the chart's own. */
static bool is_unchanged(const struct sv_wanted_release *release)
{
	return release->action == SV_RELEASE_NOTHING && !release->values_replaced &&
	       !release->version_replaced;
}

/* The same whether or not the release's namespace has been filled in. */
static char *key_in(const struct sv_wanted_release *release, const json_t *object)
{
	struct sv_ref ref = sv_ref_of(object);
	if (sv_equal(ref.namespace, release->namespace))
		ref.namespace = "";
	return sv_ref_key(ref);
}

static const json_t *stored_peek(const struct search *search, const json_t *object)
{
	sv_auto_free char *key = key_in(search->release, object);
	return sv_map_get_peek(&search->stored, key);
}

static bool is_as_stored(const struct search *search, const struct sv_wanted *wanted)
{
	const json_t *stored = stored_peek(search, wanted->object);
	if (!stored || (!wanted->excluded && !sv_object_is_secret(stored)))
		return sv_json_equal(wanted->object, stored);
	json_auto_t *ours = json_deep_copy(wanted->object);
	json_auto_t *theirs = json_deep_copy(stored);
	/* An upgrade stores its objects without the excluded paths. */
	sv_json_each(path, wanted->excluded) {
		sv_pointer_remove(ours, sv_json_text_peek(path));
		sv_pointer_remove(theirs, sv_json_text_peek(path));
	}
	if (search->release->guessed) {
		sv_secret_mask_data(ours);
		sv_secret_mask_data(theirs);
	}
	return sv_json_equal(ours, theirs);
}

static bool are_all_as_stored(const struct search *search)
{
	const struct sv_wanted_list *list = &search->release->rendered_objects;
	for (size_t i = 0; i < list->count; i++)
		if (!list->all[i].crd_rule && !is_as_stored(search, &list->all[i]))
			return false;
	return true;
}

/*
 * For each rendered object, the one of `others` that has its name or, failing that, the next of its
 * kind that no name claims: a name may be regenerated too.
 */
static const json_t **pair_with(const struct sv_wanted_release *release,
				const struct sv_map *others)
{
	const struct sv_wanted_list *list = &release->rendered_objects;
	const json_t **partners = sv_alloc(list->count + 1, sizeof(void *));
	json_auto_t *claimed = json_object();
	for (size_t i = 0; i < list->count; i++) {
		sv_auto_free char *key = key_in(release, list->all[i].hashed);
		partners[i] = sv_map_get_peek(others, key);
		json_object_set_new(claimed, key, json_true());
	}
	json_auto_t *unclaimed = json_object(); /* by kind, the last first */
	for (size_t i = others->count; i-- > 0;) {
		sv_auto_free char *key = key_in(release, others->values[i]);
		if (!sv_at(claimed, key))
			json_array_append_new(sv_json_ensure_array_peek(
						      unclaimed, sv_object_kind(others->values[i])),
					      json_string(key));
	}
	for (size_t i = 0; i < list->count; i++) {
		json_t *keys = sv_at(unclaimed, sv_object_kind(list->all[i].object));
		size_t left = json_array_size(keys);
		if (partners[i] || !left || list->all[i].crd_rule)
			continue;
		partners[i] =
			sv_map_get_peek(others, json_string_value(json_array_get(keys, left - 1)));
		json_array_remove(keys, left - 1);
	}
	return partners;
}

static void index_object(struct sv_map *map, const struct sv_wanted_release *release,
			 const json_t *object)
{
	sv_auto_free char *key = key_in(release, object);
	if (!sv_object_has_annotation(object, SV_HELM_HOOK))
		sv_map_put(map, key, (void *)object);
}

/* Takes over `twin`, which is the same object from another render. */
static void take_twin(const struct search *search, struct sv_wanted *wanted, json_t *twin,
		      const json_t *in_its_place)
{
	struct sv_pass *pass = search->pass;
	sv_json_mirror_member(sv_at(twin, "metadata"), sv_at(wanted->object, "metadata"),
			      "namespace");
	if (sv_json_equal(twin, wanted->hashed)) {
		json_decref(twin);
		return;
	}
	sv_pass_keep_json(pass, twin);
	if (!wanted->regenerated) {
		wanted->regenerated = sv_pass_keep(pass, sv_alloc(1, sizeof(*wanted->regenerated)));
		*wanted->regenerated =
			(struct sv_regenerated){twin, sv_pass_keep_json(pass, json_object())};
	}
	/* Beside a real change, an object under a new name is what it seems: a new object. */
	bool unchanged = is_unchanged(search->release);
	bool renamed = !sv_equal(sv_object_name(twin), sv_object_name(wanted->hashed));
	const json_t *earlier =
		renamed && unchanged ? in_its_place : stored_peek(search, wanted->object);
	json_t *kept = sv_pass_keep_json(pass, json_deep_copy(wanted->object));
	sv_keep_earlier(kept,
			(struct sv_keeping){twin, earlier, unchanged, wanted->regenerated->places});
	wanted->object = kept;
}

/* Each rendered object as another render has it, or NULL if that fails. */
static const json_t **render_twins(const struct search *search, unsigned trial, bool afresh,
				   struct sv_error *err)
{
	struct sv_wanted_release *release = search->release;
	struct sv_helm_rendering rendering = {release->recipe->first.patches, trial, afresh};
	/* A time in whole seconds must get the chance to differ. */
	while (sv_now() == release->recipe->first.ended_at &&
	       sv_sleep_ms(CLOCK_POLL_MS, search->pass->renderer->options.cancelled))
		;
	if (!sv_helm_render(search->pass, release, &rendering, err))
		return NULL;
	struct sv_map others = {0};
	sv_json_each(object, rendering.objects->all)
		index_object(&others, release, object);
	const json_t **twins = pair_with(release, &others);
	sv_map_clear(&others, NULL);
	return twins;
}

static bool run_trial(const struct search *search, unsigned trial, struct sv_error *err)
{
	const struct sv_wanted_list *list = &search->release->rendered_objects;
	sv_auto_free const json_t **twins = render_twins(search, trial, false, err);
	sv_auto_free const json_t **stored = pair_with(search->release, &search->stored);
	for (size_t i = 0; twins && i < list->count; i++)
		if (twins[i])
			take_twin(search, &list->all[i], json_deep_copy(twins[i]), stored[i]);
	return twins != NULL;
}

/* A copy of `object` that has the values of `first` wherever `second` has others. */
static json_t *with_chance_values(const json_t *object, const json_t *first, const json_t *second)
{
	json_auto_t *places = json_object();
	json_auto_t *scratch = json_deep_copy(first);
	sv_keep_earlier(scratch, (struct sv_keeping){second, .places = places});
	json_t *twin = json_deep_copy(object);
	sv_json_each_member(place, mark, places) {
		const char *text = json_string_value(sv_pointer_peek(first, place));
		if (text)
			json_string_set(sv_pointer_peek(twin, place), text);
	}
	return twin;
}

/*
 * An install makes a password up, often anew for its checksum, where an upgrade looks it up. So
 * what is steady now may have been stored by chance, which only two installs show.
 */
static void try_afresh(const struct search *search)
{
	const struct sv_lookups *lookups = search->release->recipe->lookups;
	const struct sv_wanted_list *list = &search->release->rendered_objects;
	if (!json_object_size(lookups->answers) || are_all_as_stored(search))
		return;
	/* Once such a password has been replaced, what follows from it is a real change. */
	for (size_t i = 0; i < list->count; i++)
		if (sv_object_is_secret(list->all[i].object) &&
		    !is_as_stored(search, &list->all[i]) &&
		    sv_lookups_found(lookups, sv_ref_of(list->all[i].object)))
			return;
	sv_auto_error ignored = {0}; /* the difference then stands as a change */
	sv_auto_free const json_t **first = render_twins(search, 1, true, &ignored);
	sv_auto_free const json_t **second = first ? render_twins(search, 2, true, &ignored) : NULL;
	for (size_t i = 0; second && i < list->count; i++) {
		struct sv_wanted *wanted = &list->all[i];
		if (first[i] && second[i] && !is_as_stored(search, wanted) &&
		    !sv_lookups_found(lookups, sv_ref_of(wanted->object)))
			take_twin(search, wanted,
				  with_chance_values(wanted->hashed, first[i], second[i]), NULL);
	}
}

/* With and without dashes. `days` has the day to replace, and then its replacement. */
static void move_date(void *days, const json_t *leaf)
{
	for (size_t i = 0; i < json_array_size(days); i += 2) {
		const char *day = json_string_value(json_array_get(days, i));
		sv_auto_free char *text = sv_copy(sv_json_text_peek(leaf));
		for (char *at = text; (at = strstr(at, day)); at += strlen(day))
			memcpy(at, json_string_value(json_array_get(days, i + 1)), strlen(day));
		json_string_set((json_t *)leaf, text);
	}
}

/*
 * No zone moves a date that the chart takes in UTC. So where today's date is all that differs from
 * a manifest with the date of its own deploy, that is regenerated too.
 */
static void try_day_of_deploy(const struct search *search)
{
	const struct sv_wanted_release *release = search->release;
	int64_t deployed_at = 0;
	sv_time_parse(release->stored->deployed_at, &deployed_at);
	sv_auto_free char *now = sv_time_format(release->recipe->first.ended_at);
	sv_auto_free char *then = sv_time_format(deployed_at);
	json_auto_t *days =
		json_pack("[oooo]", sv_json_format("%.10s", now), sv_json_format("%.10s", then),
			  sv_json_format("%.4s%.2s%.2s", now, now + strlen("2006-"),
					 now + strlen("2006-01-")),
			  sv_json_format("%.4s%.2s%.2s", then, then + strlen("2006-"),
					 then + strlen("2006-01-")));
	for (size_t i = 0; i < release->rendered_objects.count; i++) {
		struct sv_wanted *wanted = &release->rendered_objects.all[i];
		if (is_as_stored(search, wanted))
			continue;
		json_auto_t *moved = json_deep_copy(wanted->object);
		sv_json_visit_leaves(moved, move_date, days);
		if (is_as_stored(search, &(struct sv_wanted){moved, .excluded = wanted->excluded}))
			take_twin(search, wanted, json_incref(moved), NULL);
	}
}

/* An object that the chart looked up differs for that reason, as a claim gains its volume's name.
 */
static bool may_show_stand_ins(const struct search *search)
{
	const struct sv_wanted_release *release = search->release;
	for (size_t i = 0; release->guessed && i < release->rendered_objects.count; i++) {
		const struct sv_wanted *wanted = &release->rendered_objects.all[i];
		if (!wanted->crd_rule && !is_as_stored(search, wanted) &&
		    (sv_object_is_secret(wanted->object) ||
		     !sv_lookups_found(release->recipe->lookups, sv_ref_of(wanted->object))))
			return true;
	}
	return false;
}

static bool search_release(const struct search *search, struct sv_error *err)
{
	const struct sv_wanted_release *release = search->release;
	bool persistent = is_unchanged(release) && release->has_stored_objects;
	bool tried = false;
	for (unsigned trial = 1; trial <= MOST_TRIALS && (persistent || !tried); trial++) {
		if (are_all_as_stored(search))
			return true;
		if (run_trial(search, trial, err))
			tried = true;
		else if (err->code != SV_RENDER_FAILED)
			return false;
		if (persistent && trial == 1)
			try_afresh(search);
	}
	if (!tried)
		return sv_fail(err, SV_UNSUPPORTED,
			       "the chart fails when it is rendered again, so what it regenerates "
			       "cannot be told from a change");
	if (persistent)
		try_day_of_deploy(search);
	return !persistent || !may_show_stand_ins(search) ||
	       sv_fail(err, SV_NOT_IN_SNAPSHOT, SV_LOOKUP_WITHHELD);
}

static bool regenerates(const struct sv_wanted_release *release)
{
	for (size_t i = 0; i < release->rendered_objects.count; i++)
		if (release->rendered_objects.all[i].regenerated)
			return true;
	return false;
}

void sv_release_find_regenerated(struct sv_pass *pass, struct sv_wanted_release *release)
{
	struct search search = {pass, release};
	for (size_t i = 0; i < release->stored_objects.count; i++)
		index_object(&search.stored, release, release->stored_objects.all[i].object);
	sv_auto_error err = {0};
	if (!search_release(&search, &err)) {
		release->rendered = false;
		release->rendered_objects.count = 0;
		release->crds.count = 0;
		sv_error_wrap(&err, "release %s/%s", release->namespace, release->name);
		sv_pass_problem(pass, release, &err);
	} else if (release->guessed && regenerates(release)) {
		sv_pass_warn(
			pass,
			"release %s/%s: the snapshot withheld a Secret that the chart looks up, so "
			"the values made from it are not known, and are taken as unchanged",
			release->namespace, release->name);
	}
	sv_map_clear(&search.stored, NULL);
}

json_t *sv_wanted_keep_values(const struct sv_wanted *wanted, const json_t *earlier)
{
	json_t *kept = json_deep_copy(wanted->object);
	json_auto_t *twin = json_deep_copy(wanted->regenerated->twin);
	json_auto_t *places = json_object();
	/* A live Secret has only `data`. */
	if (!sv_at(earlier, "stringData")) {
		sv_secret_fold_string_data(kept);
		sv_secret_fold_string_data(twin);
	}
	sv_keep_earlier(kept,
			(struct sv_keeping){twin, earlier, is_unchanged(wanted->release), places});
	return kept;
}

void sv_desired_keep_values(struct sv_desired *desired, const struct sv_wanted *wanted,
			    const json_t *earlier)
{
	json_t *kept = sv_wanted_keep_values(wanted, earlier);
	json_array_append_new(desired->holdings->values, kept);
	desired->objects.all[wanted - desired->objects.all].object = kept;
}

bool sv_wanted_has_regenerated_name(const struct sv_wanted *wanted)
{
	return wanted && wanted->regenerated &&
	       sv_at(wanted->regenerated->places, "/metadata/name");
}
