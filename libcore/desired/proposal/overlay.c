/* What the management cluster would hold after `kubectl apply` of the proposed files. */
#include "base/text.h"
#include "controller/owner.h"
#include "desired/proposal/content.h"
#include "desired/proposal/proposal.h"
#include "doc/json_text.h"
#include "fleet/identity.h"

/* What was applied before: the last-applied annotation, or else the fields of apply entries. */
static json_t *applied_before(const json_t *live)
{
	const char *text = sv_object_annotation(live, SV_LAST_APPLIED);
	sv_auto_error ignored = {0};
	json_t *before = *text ? sv_json_parse(text, strlen(text), &ignored) : NULL;
	if (before)
		return before;
	before = json_object();
	sv_json_each(entry, sv_at(live, "metadata", "managedFields")) {
		json_auto_t *fields = json_deep_copy(sv_at(entry, "fieldsV1"));
		if (sv_equal(sv_text_at(entry, "operation"), "Apply") &&
		    !sv_at(entry, "subresource"))
			json_object_update_recursive(before, fields);
	}
	return before;
}

static json_t *member_before(const json_t *before, const char *key)
{
	sv_auto_free char *field = sv_format("f:%s", key);
	return sv_at(before, key) ? sv_at(before, key) : sv_at(before, field);
}

static void merge(json_t *live, const json_t *file, const json_t *before)
{
	json_auto_t *keys = sv_json_sorted_keys(live);
	sv_json_each(name, keys) {
		const char *key = sv_json_text_peek(name);
		if (sv_at(file, key) || !member_before(before, key))
			continue;
		json_t *withdrawn = sv_at(live, key);
		if (json_is_object(withdrawn))
			merge(withdrawn, NULL, member_before(before, key));
		if (!json_object_size(withdrawn))
			json_object_del(live, key);
	}
	sv_json_each_member(key, value, file) {
		if (json_is_null(value))
			json_object_del(live, key);
		else if (json_is_object(value) && json_is_object(sv_at(live, key)))
			merge(sv_at(live, key), value, member_before(before, key));
		else
			json_object_set_new(live, key, json_deep_copy(value));
	}
}

/* A GitOps tool applies its own marks with each file, so the file's silence withdraws none. */
static void spare_marks(json_t *before, const json_t *live, const char *map)
{
	json_t *applied = member_before(member_before(before, "metadata"), map);
	sv_json_each_member(key, value, sv_at(live, "metadata", map)) {
		sv_auto_free char *field = sv_format("f:%s", key);
		if (!sv_key_is_appliers(key, sv_object_is_cluster(live)))
			continue;
		json_object_del(applied, key);
		json_object_del(applied, field);
	}
}

/* What `applied` had and `object` lacks is withdrawn. */
static void apply_over(json_t *live, const json_t *object, const json_t *applied)
{
	json_auto_t *file = json_deep_copy(object);
	json_auto_t *before = json_deep_copy(applied);
	json_object_del(file, "status");
	json_object_del(before, "status");
	json_object_del(sv_at(before, "metadata"), "namespace");
	spare_marks(before, live, "labels");
	spare_marks(before, live, "annotations");
	merge(live, file, before);
}

json_t *sv_proposal_apply(const json_t *live, const json_t *object)
{
	json_t *result = json_deep_copy(live);
	json_auto_t *before = applied_before(live);
	/* The file is the whole truth about content, however the live object was first written. */
	if (sv_object_is_profile(object))
		json_object_del(result, "spec");
	if (sv_object_is_data(object)) {
		json_object_del(result, "data");
		json_object_del(result, "binaryData");
	}
	apply_over(result, object, before);
	return result;
}

static bool has_same_content(const json_t *live, const json_t *result)
{
	json_auto_t *before = sv_object_content(live);
	json_auto_t *after = sv_object_content(result);
	return sv_json_equal(before, after);
}

struct search {
	struct sv_buffer path;
	bool has_defaults; /* the object has all that the server would fill in */
	bool drops_zeros;  /* as Go does with most, in whatever it writes */
};

/* Applying replaces a list whole, so its items lack what the server fills in. */
static bool find_difference(struct search *search, const json_t *live, const json_t *wanted,
			    bool in_list)
{
	size_t items = json_array_size(wanted), length = search->path.length;
	if (json_is_object(wanted) ? !json_is_object(live)
				   : !items || items != json_array_size(live))
		return !sv_json_equal(live, wanted) &&
		       !(!live && search->drops_zeros && sv_json_is_zero(wanted));
	for (size_t i = 0; i < items; i++) {
		sv_buffer_format(&search->path, "[%zu]", i);
		if (find_difference(search, json_array_get(live, i), json_array_get(wanted, i),
				    true))
			return true;
		sv_buffer_set_length(&search->path, length);
	}
	json_auto_t *keys = json_copy((json_t *)wanted);
	if (!in_list || search->has_defaults)
		json_object_update_missing(keys, (json_t *)live);
	sv_json_each_member(key, member, keys) {
		sv_buffer_join(&search->path, ".", key);
		if (find_difference(search, sv_at(live, key), sv_at(wanted, key), in_list))
			return true;
		sv_buffer_set_length(&search->path, length);
	}
	return false;
}

static size_t count_appliers(const json_t *live)
{
	size_t count = 0;
	sv_json_each(entry, sv_at(live, "metadata", "managedFields"))
		count += sv_equal(sv_text_at(entry, "operation"), "Apply") &&
			 !sv_at(entry, "subresource");
	return count;
}

char *sv_proposal_unapplied_field(const json_t *live, const json_t *object)
{
	/* Of several appliers, nothing tells whose fields the file would withdraw. */
	json_auto_t *start = json_deep_copy(live);
	if (count_appliers(live) > 1)
		json_object_del(sv_at(start, "metadata"), "managedFields");
	json_auto_t *result = sv_proposal_apply(start, object);
	json_auto_t *before = sv_object_content(live);
	json_auto_t *after = sv_object_content(result);
	struct search search = {.has_defaults = sv_object_is_profile(object),
				.drops_zeros = !sv_object_is_data(object) &&
					       !sv_object_is_cluster(object)};
	if (find_difference(&search, before, after, false))
		return sv_buffer_take(&search.path);
	sv_buffer_clear(&search.path);
	return NULL;
}

bool sv_proposal_overlay(struct sv_proposal *proposal, struct sv_management_cache *cache,
			 struct sv_error *err)
{
	sv_json_each(object, proposal->objects) {
		struct sv_ref ref = sv_ref_of(object);
		sv_auto_free char *key = sv_ref_key(ref);
		if (sv_proposal_refuses(proposal, ref) || sv_at(proposal->entries, key, "doubt"))
			continue;
		sv_auto_error cause = {0};
		const json_t *live = sv_cache_get_peek(cache, ref, &cause);
		/* A source is replaced whole, so the right to read the live one is not needed. */
		bool dispensable = cause.code == SV_FORBIDDEN && !sv_object_is_cluster(object);
		if (!live && !sv_error_is_absence(&cause) && cause.code != SV_NOT_IN_SNAPSHOT &&
		    !dispensable) {
			sv_error_copy(err, &cause);
			sv_auto_free char *what = sv_ref_describe(ref);
			return sv_fail_within(err, "cannot read %s", what);
		}
		json_auto_t *result =
			live ? sv_proposal_apply(live, object) : json_deep_copy(object);
		/* The base tells what is withdrawn, even if the live object keeps no record. */
		const json_t *base = sv_at(proposal->entries, key, "base", "object");
		if (live && base)
			apply_over(result, object, base);
		if (!live || !has_same_content(live, result))
			sv_cache_overlay(cache, ref, result);
	}
	return true;
}
