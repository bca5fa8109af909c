#include "patch/patch.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "doc/pointer.h"
#include "doc/weight.h"
#include "doc/yaml.h"
#include "patch/glance.h"
#include "patch/json_patch.h"
#include "patch/strategic.h"
#include "patch/target.h"

#define LOCAL_CONFIG "config.kubernetes.io/local-config"
#define MAX_CPU_SECONDS 10

struct patch {
	struct sv_patch_target *target; /* may be NULL */
	json_t *operations;             /* of a JSON patch */
	json_t *merges;                 /* otherwise: the documents of a strategic merge patch */
	bool skips_absent;              /* Sveltos drops its removals of absent paths */
	char *glanced_removal;          /* from sv_glance_removed_path() */
	struct sv_error flaw;           /* a parse error, raised only on use, as in Sveltos */
};

struct sv_patches {
	struct patch *items;
	size_t count;
};

/* An object on its way through the patches. */
struct subject {
	const json_t *original;
	json_t *current; /* JSON null once deleted */
};

struct patch_run {
	struct subject *subjects;
	size_t count;
	bool alone; /* one object at a time, as for a policyRef */
	bool by_glance;
	bool partial; /* an object that a patch names may be in another part */
	size_t budget;
	int64_t started; /* by sv_cpu_microseconds() */
};

static bool parse_body(struct patch *patch, const char *body, struct sv_error *err)
{
	const char *start = body + strspn(body, " \t\r\n");
	patch->skips_absent = *start == '[' || sv_starts(start, "- ");
	json_auto_t *documents = sv_yaml_parse_all(body, strlen(body), err);
	if (!documents)
		return false;
	json_t *first = json_array_get(documents, 0);
	if (!first)
		return sv_fail(err, SV_INVALID, "it is empty");
	if (json_is_array(first)) {
		patch->operations = json_incref(first);
		return true;
	}
	sv_json_each(merge, documents)
		if (!*sv_object_kind(merge) || !*sv_object_name(merge))
			return sv_fail(err, SV_INVALID,
				       "a strategic merge patch needs a kind and a metadata.name, "
				       "even with a target");
	if (patch->target && json_array_size(documents) > 1)
		return sv_fail(err, SV_INVALID, "a patch with a target must be a single document");
	patch->merges = json_incref(documents);
	return true;
}

static bool parse_patch(struct patch *patch, const json_t *source, size_t *budget,
			struct sv_error *err)
{
	const json_t *target = sv_at(source, "target");
	patch->target = json_is_object(target) ? sv_target_parse(target, err) : NULL;
	if (json_is_object(target) && !patch->target)
		return false;
	parse_body(patch, sv_text_at(source, "patch"), &patch->flaw);
	patch->glanced_removal = sv_glance_removed_path(sv_text_at(source, "patch"));
	if (patch->flaw.code == SV_LIMIT)
		return sv_fail_from(err, &patch->flaw);
	return sv_weight_spend(patch->operations ? patch->operations : patch->merges, budget, err);
}

struct sv_patches *sv_patches_parse(const json_t *patches, struct sv_error *err)
{
	if (!sv_target_check_count(patches, "patches", err))
		return NULL;
	struct sv_patches *parsed = sv_alloc(1, sizeof(*parsed));
	size_t budget = SV_MAX_WEIGHT;
	sv_json_each(source, patches) {
		if (!parse_patch(SV_APPEND(parsed->items, parsed->count), source, &budget, err)) {
			sv_error_wrap(err, "patch %zu", parsed->count);
			sv_patches_free(parsed);
			return NULL;
		}
	}
	return parsed;
}

void sv_patches_free(struct sv_patches *patches)
{
	if (!patches)
		return;
	for (size_t i = 0; i < patches->count; i++) {
		sv_target_free(patches->items[i].target);
		json_decref(patches->items[i].operations);
		json_decref(patches->items[i].merges);
		free(patches->items[i].glanced_removal);
		sv_error_clear(&patches->items[i].flaw);
	}
	free(patches->items);
	free(patches);
}

static struct patch_run begin_run(bool alone)
{
	return (struct patch_run){
		.alone = alone, .budget = SV_PATCH_BUDGET, .started = sv_cpu_microseconds()};
}

/* Every patch may try its patterns on every object, and copy it. */
static bool is_in_time(const struct patch_run *run, struct sv_error *err)
{
	return sv_cpu_microseconds() - run->started <= MAX_CPU_SECONDS * INT64_C(1000000) ||
	       sv_fail(err, SV_LIMIT,
		       "patching takes more than %d s of CPU time; use fewer patches or simpler "
		       "targets",
		       MAX_CPU_SECONDS);
}

static void clear_run(struct patch_run *run)
{
	for (size_t i = 0; i < run->count; i++)
		json_decref(run->subjects[i].current);
	free(run->subjects);
}

static void add_subject(struct patch_run *run, const json_t *object)
{
	*SV_APPEND(run->subjects, run->count) = (struct subject){object, json_deep_copy(object)};
}

static bool fail_on(const struct subject *subject, struct sv_error *err)
{
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(subject->original));
	return sv_fail_within(err, "%s", name);
}

/* Whether Sveltos drops this operation before Kustomize sees it. */
static bool is_dropped(const struct patch *patch, const json_t *operation, const json_t *original)
{
	return patch->skips_absent && sv_equal(sv_text_at(operation, "op"), "remove") &&
	       !sv_pointer_peek(original, sv_text_at(operation, "path"));
}

static bool apply_operations(const struct patch *patch, struct subject *subject,
			     struct patch_run *run, struct sv_error *err)
{
	/* Kustomize adds annotations of its own while patching, so a patch always finds the map. */
	sv_json_ensure_object_peek(sv_json_ensure_object_peek(subject->current, "metadata"),
				   "annotations");
	sv_json_each(operation, patch->operations)
		if (!(run->alone && !run->by_glance &&
		      is_dropped(patch, operation, subject->original)) &&
		    !sv_json_patch_apply(subject->current, operation, &run->budget, err))
			return false;
	return true;
}

static bool apply_merge(const json_t *merge, struct subject *subject, struct patch_run *run,
			struct sv_error *err)
{
	if (!is_in_time(run, err) || !sv_patch_afford(merge, 0, &run->budget, err))
		return false;
	json_t *merged = sv_strategic_merge(subject->current, merge, err);
	if (!merged)
		return false;
	json_decref(subject->current);
	subject->current = merged;
	return true;
}

static bool apply_to_named(const json_t *merge, struct patch_run *run, struct sv_error *err)
{
	for (size_t i = 0; i < run->count; i++) {
		struct subject *subject = &run->subjects[i];
		if (!json_is_null(subject->current) &&
		    (sv_target_is_named_by(merge, subject->current) ||
		     sv_target_is_named_by(merge, subject->original)))
			return apply_merge(merge, subject, run, err) || fail_on(subject, err);
	}
	if (run->partial)
		return true;
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(merge));
	return sv_fail(err, SV_INVALID, "it is for %s, %s", name,
		       run->alone ? "but Sveltos tries it on every object; give it a target"
				  : "which the manifest does not hold");
}

static bool apply_if_selected(const struct patch *patch, struct subject *subject,
			      struct patch_run *run, struct sv_error *err)
{
	bool selected = false;
	if (!json_is_null(subject->current) &&
	    !sv_target_selects(patch->target, subject->current, subject->original, &selected, err))
		return false;
	if (!selected)
		return true;
	return patch->operations ? apply_operations(patch, subject, run, err)
				 : apply_merge(json_array_get(patch->merges, 0), subject, run, err);
}

static bool apply(const struct patch *patch, struct patch_run *run, struct sv_error *err)
{
	if (patch->flaw.code != SV_OK)
		return sv_fail_from(err, &patch->flaw);
	if (patch->target) {
		for (size_t i = 0; i < run->count; i++)
			if (!is_in_time(run, err) ||
			    !apply_if_selected(patch, &run->subjects[i], run, err))
				return fail_on(&run->subjects[i], err);
		return true;
	}
	if (patch->operations)
		return sv_fail(err, SV_INVALID, "a JSON patch needs a target");
	sv_json_each(merge, patch->merges)
		if (!apply_to_named(merge, run, err))
			return false;
	return true;
}

/* Like Kustomize, makes annotations strings and drops an empty map. NULL if the object is gone. */
static json_t *finish(json_t *object)
{
	json_t *metadata = sv_at(object, "metadata");
	json_t *annotations = sv_at(metadata, "annotations");
	sv_json_each_member(key, value, annotations) {
		sv_auto_free char *text =
			json_is_string(value) ? NULL : sv_json_dump(value, SV_JSON_GO);
		sv_json_set_text(annotations, key, text);
	}
	if (!json_object_size(annotations))
		json_object_del(metadata, "annotations");
	bool is_local = sv_object_has_annotation(object, LOCAL_CONFIG) &&
			!sv_equal(sv_object_annotation(object, LOCAL_CONFIG), "false");
	return json_is_null(object) || is_local ? NULL : json_incref(object);
}

static bool has_work(const struct patch *patch, const json_t *object, bool by_glance)
{
	if (by_glance)
		return !patch->glanced_removal || sv_glance_finds(object, patch->glanced_removal);
	sv_json_each(operation, patch->operations)
		if (!is_dropped(patch, operation, object))
			return true;
	return !patch->operations;
}

static json_t *apply_alone(const struct sv_patches *patches, const json_t *object, bool by_glance,
			   struct sv_error *err)
{
	sv_auto(clear_run) struct patch_run run = begin_run(true);
	run.by_glance = by_glance;
	for (size_t i = 0; i < patches->count; i++) {
		const struct patch *patch = &patches->items[i];
		bool admitted = has_work(patch, object, by_glance);
		bool fine = !admitted || !patch->target ||
			    sv_target_admits(patch->target, object, &admitted, err);
		if (admitted && !run.count)
			add_subject(&run, object);
		if (!fine || !is_in_time(&run, err) || (admitted && !apply(patch, &run, err))) {
			sv_error_wrap(err, "patch %zu", i + 1);
			return NULL;
		}
	}
	/* An object that a patch deletes is deployed as it was. */
	json_t *patched = run.count ? finish(run.subjects[0].current) : NULL;
	return patched ? patched : json_deep_copy(object);
}

json_t *sv_patches_apply_object(const struct sv_patches *patches, const json_t *object,
				struct sv_error *err)
{
	return apply_alone(patches, object, false, err);
}

json_t *sv_patches_apply_object_by_glance(const struct sv_patches *patches, const json_t *object,
					  struct sv_error *err)
{
	return apply_alone(patches, object, true, err);
}

static json_t *apply_together(const struct sv_patches *patches, const json_t *objects, bool partial,
			      struct sv_error *err)
{
	if (!patches->count)
		return json_deep_copy(objects);
	sv_auto(clear_run) struct patch_run run = begin_run(false);
	run.partial = partial;
	sv_json_each(object, objects)
		add_subject(&run, object);
	for (size_t i = 0; i < patches->count; i++) {
		if (!apply(&patches->items[i], &run, err)) {
			sv_error_wrap(err, "patch %zu", i + 1);
			return NULL;
		}
	}
	json_t *patched = json_array();
	for (size_t i = 0; i < run.count; i++) {
		json_t *kept = finish(run.subjects[i].current);
		if (kept)
			json_array_append_new(patched, kept);
	}
	return patched;
}

json_t *sv_patches_apply_manifest(const struct sv_patches *patches, const json_t *objects,
				  struct sv_error *err)
{
	return apply_together(patches, objects, false, err);
}

json_t *sv_patches_apply_part(const struct sv_patches *patches, const json_t *objects,
			      struct sv_error *err)
{
	return apply_together(patches, objects, true, err);
}

bool sv_patches_name_objects(const struct sv_patches *patches)
{
	for (size_t i = 0; i < patches->count; i++)
		if (!patches->items[i].target)
			return true;
	return false;
}
