/* What the management cluster would hold after `kubectl apply` of the proposed files. */
#include "base/encoding.h"
#include "base/text.h"
#include "controller/owner.h"
#include "desired/proposal/content.h"
#include "desired/proposal/merging.h"
#include "desired/proposal/proposal.h"
#include "desired/proposal/variables.h"
#include "desired/source/sources.h"
#include "doc/json_text.h"
#include "doc/quantity.h"
#include "fleet/identity.h"
#include "karmada/policy/policies.h"
#include "patch/defaults.h"
#include "patch/list_keys.h"

/* What was applied before: the last-applied annotation, or else the fields of apply entries. */
static json_t *applied_before(const json_t *live)
{
	json_t *before = sv_last_applied(live);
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
	if (sv_object_is_profile(object) || sv_policy_role_of(sv_ref_of(object)))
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
	bool respells;     /* the server writes quantities in its own way */
	bool by_flux;
	bool encoded; /* its data is in base64 */
};

static char *plain_text(const struct search *search, const json_t *leaf)
{
	if (!json_is_string(leaf))
		return sv_json_dump(leaf, SV_JSON_GO);
	if (!search->encoded || !sv_starts(sv_buffer_peek(&search->path), "data."))
		return sv_copy(json_string_value(leaf));
	struct sv_buffer text = {0};
	sv_auto_error ignored = {0};
	sv_base64_decode(&text, json_string_value(leaf), json_string_length(leaf), &ignored);
	return sv_buffer_take(&text);
}

static bool is_applied_as(const struct search *search, const json_t *live, const json_t *wanted)
{
	if (sv_json_equal(live, wanted))
		return true;
	if (!live)
		return search->drops_zeros && sv_json_is_zero(wanted);
	if (search->respells && sv_path_holds_quantity(sv_buffer_peek(&search->path)) &&
	    sv_quantity_equal(live, wanted))
		return true;
	if (!search->by_flux || !json_is_string(wanted))
		return false;
	sv_auto_free char *written = plain_text(search, wanted);
	sv_auto_free char *applied = plain_text(search, live);
	return sv_contains(written, "${") && sv_variables_may_give(written, applied);
}

/* Applying replaces a list whole, so its items lack what the server fills in. */
static bool find_difference(struct search *search, const json_t *live, const json_t *wanted,
			    bool in_list)
{
	size_t items = json_array_size(wanted), length = search->path.length;
	if (json_is_object(wanted) ? !json_is_object(live)
				   : !items || items != json_array_size(live))
		return !is_applied_as(search, live, wanted);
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

/* A Kustomization adds metadata of its own. Only a cluster's, and Sveltos' keys, matter. */
static void keep_added_metadata(json_t *result, const json_t *live, const char *map)
{
	sv_json_each_member(key, value, sv_at(live, "metadata", map))
		if (!sv_contains(key, "projectsveltos.io/") && !sv_at(result, "metadata", map, key))
			json_object_set(sv_json_ensure_object_peek(sv_at(result, "metadata"), map),
					key, value);
}

/* Controllers add keys to a Secret that is no source, as when they renew a kubeconfig. */
static void keep_added_keys(json_t *result, const json_t *live)
{
	json_auto_t *before = applied_before(live);
	sv_json_each_member(key, value, sv_at(live, "data"))
		if (json_object_size(before) && !sv_at(result, "data", key) &&
		    !member_before(member_before(before, "data"), key) &&
		    !member_before(member_before(before, "stringData"), key))
			json_object_set(sv_json_ensure_object_peek(result, "data"), key, value);
}

char *sv_proposal_unapplied_field(const json_t *live, const json_t *object)
{
	/* Of several appliers, nothing tells whose fields the file would withdraw. */
	json_auto_t *start = json_deep_copy(live);
	if (count_appliers(live) > 1)
		json_object_del(sv_at(start, "metadata"), "managedFields");
	json_auto_t *result = sv_proposal_apply(start, object);
	bool by_flux = *sv_object_label(live, "kustomize.toolkit.fluxcd.io/name");
	if (by_flux && !sv_object_is_cluster(live)) {
		keep_added_metadata(result, live, "labels");
		keep_added_metadata(result, live, "annotations");
	}
	if (sv_object_is_secret(live) && !sv_equal(sv_text_at(live, "type"), SV_SOURCE_SECRET_TYPE))
		keep_added_keys(result, live);
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	json_auto_t *before = sv_object_content(live);
	json_auto_t *after = sv_object_content(result);
	struct search search = {
		.has_defaults = sv_object_is_profile(object),
		.drops_zeros = !sv_object_is_data(object) && !sv_object_is_cluster(object),
		.respells = sv_group_is_built_in(group) && !sv_object_is_data(object),
		.by_flux = by_flux,
		.encoded = sv_object_is_secret(object)};
	if (find_difference(&search, before, after, false))
		return sv_buffer_take(&search.path);
	sv_buffer_clear(&search.path);
	return NULL;
}

/* Those for which the file is the whole truth about content, or that only Sveltos reads. */
static bool is_laid_whole(const json_t *object)
{
	return sv_object_is_data(object) || sv_object_is_sveltos(object) ||
	       sv_object_is_cluster(object) || sv_policy_role_of(sv_ref_of(object));
}

static json_t *result_of(const json_t *live, const json_t *object, const json_t *base)
{
	if (live && !is_laid_whole(object))
		return sv_merge_applied(live, object, base);
	json_t *result = live ? sv_proposal_apply(live, object) : json_deep_copy(object);
	if (!live) {
		json_object_del(sv_at(result, "metadata"), "uid");
		sv_defaults_fill(result, NULL);
		sv_default_new_ports(result, NULL);
	}
	/* The base tells what is withdrawn, even if the live object keeps no record. */
	if (live && base)
		apply_over(result, object, base);
	if (sv_policy_role_of(sv_ref_of(object)))
		sv_policy_default(result);
	return result;
}

json_t *sv_proposal_results(const struct sv_proposal *proposal, struct sv_management_cache *cache,
			    struct sv_error *err)
{
	json_auto_t *results = json_object();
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
			sv_error_wrap(err, "cannot read %s", what);
			return NULL;
		}
		json_auto_t *result =
			result_of(live, object, sv_at(proposal->entries, key, "base", "object"));
		if (!live || !has_same_content(live, result))
			json_object_set(results, key, result);
	}
	return json_incref(results);
}

void sv_results_overlay(const json_t *results, struct sv_management_cache *cache)
{
	sv_json_each_member(key, result, results) {
		sv_auto_error absent = {0};
		const json_t *live = sv_cache_get_peek(cache, sv_ref_of(result), &absent);
		if (!live || !has_same_content(live, result))
			sv_cache_overlay(cache, sv_ref_of(result), result);
	}
}

bool sv_proposal_overlay(const struct sv_proposal *proposal, struct sv_management_cache *cache,
			 struct sv_error *err)
{
	json_auto_t *results = sv_proposal_results(proposal, cache, err);
	sv_results_overlay(results, cache);
	return results != NULL;
}
