#include "commands/diff/proposed/requested.h"

#include "desired/proposal/proposal.h"
#include "fleet/kind_names.h"

static char *key_of(const json_t *entry, const char *namespace)
{
	json_auto_t *name = sv_proposal_entry_name(entry, namespace);
	return sv_ref_key(sv_ref_from_json(name));
}

/* The entries by sv_ref_key(); of two for one object, the last. */
static json_t *by_key(const json_t *entries, const char *namespace)
{
	json_t *keyed = json_object();
	sv_json_each(entry, entries) {
		sv_auto_free char *key = key_of(entry, namespace);
		json_object_set(keyed, key, entry);
	}
	return keyed;
}

/* By sv_ref_key(), each definition of the object as it is written. */
static json_t *definitions_of(const json_t *entries, const char *namespace)
{
	json_t *definitions = json_object();
	sv_json_each(entry, entries) {
		sv_auto_free char *key = key_of(entry, namespace);
		json_array_append(sv_json_ensure_array_peek(definitions, key),
				  sv_at(entry, "written"));
	}
	return definitions;
}

/* A snapshot holds only what was in use, and withholds Secrets that the cluster does have. */
static bool is_unapplied(struct sv_management_cache *cache, struct sv_ref ref)
{
	sv_auto_error cause = {0};
	sv_cache_get_live_peek(cache, ref, &cause);
	return cause.code == SV_NOT_FOUND ||
	       (cause.code == SV_NOT_IN_SNAPSHOT && !sv_equal(ref.kind, "Secret"));
}

/* The change may rest on an earlier one that is merged and has not arrived yet. */
static json_t *find_unapplied(struct sv_scan *scan, const json_t *entries)
{
	json_t *unapplied = json_array();
	json_auto_t *names = json_array();
	sv_json_each(entry, entries) {
		json_t *name = sv_proposal_entry_name(entry, sv_scan_default_namespace_peek(scan));
		json_array_append_new(names, name);
		sv_cache_expect(scan->access.cache, sv_ref_from_json(name));
	}
	for (size_t i = 0; i < json_array_size(names); i++)
		if (is_unapplied(scan->access.cache, sv_ref_from_json(json_array_get(names, i))))
			json_array_append(unapplied, json_array_get(entries, i));
	return unapplied;
}

static void add_difference(struct sv_edits *edits, json_t *unchanged, json_t *removed,
			   const struct sv_sides *sides, const struct sv_scan *scan)
{
	const char *namespace = sv_scan_default_namespace_peek(scan);
	json_auto_t *before = by_key(sides->before, namespace);
	json_auto_t *earlier = definitions_of(sides->before, namespace);
	json_auto_t *after = definitions_of(sides->after, namespace);
	sv_json_each(entry, sides->after) {
		sv_auto_free char *key = key_of(entry, namespace);
		bool same = sv_json_equal(sv_at(earlier, key), sv_at(after, key));
		if (!same)
			json_object_set(entry, "base", sv_at(before, key));
		if (sv_equal(sv_text_at(entry, "file"), scan->options.kustomize))
			json_object_set_new(entry, "built", json_true());
		json_array_append(same ? unchanged : edits->writes, entry);
	}
	sv_json_each_member(key, entry, before) {
		if (sv_at(after, key))
			continue;
		json_auto_t *name = sv_proposal_entry_name(entry, namespace);
		json_auto_t *origin = json_pack("{sO sO sO}", "place", sv_at(entry, "file"), "file",
						sv_at(entry, "file"), "line", sv_at(entry, "line"));
		sv_edits_remove(edits, sv_ref_from_json(name), origin);
		json_array_append(removed, entry);
	}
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

static bool add_deletion(struct sv_edits *edits, struct sv_scan *scan, const json_t *files,
			 const char *text, struct sv_error *err)
{
	json_auto_t *object = read_to_delete(scan, text, err);
	if (!object)
		return sv_fail_within(err, "--delete %s", text);
	sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
	sv_auto_free char *what = sv_ref_describe(sv_ref_of(object));
	if (sv_at(files, key))
		return sv_fail(err, SV_INVALID,
			       "--delete %s contradicts %s: %s; leave out one of them", text,
			       sv_text_at(files, key, "place"), what);
	json_auto_t *origin = json_pack("{ss}", "place", "--delete");
	sv_edits_remove(edits, sv_ref_of(object), origin);
	return true;
}

static json_t *read_labels(const char *text, struct sv_error *err)
{
	json_auto_t *labels = json_object();
	json_auto_t *pairs = sv_json_split(sv_or(text, ""), ',');
	sv_json_each(pair, pairs) {
		const char *written = sv_json_text_peek(pair), *equals = strchr(written, '=');
		sv_auto_free char *start = sv_copy_bytes(written, strcspn(written, "="));
		sv_auto_free char *key = sv_trim(start);
		sv_auto_free char *value = sv_trim(equals ? equals + 1 : "");
		if (!equals || !sv_label_key_is_valid(key) || !sv_label_value_is_valid(value) ||
		    sv_at(labels, key)) {
			sv_error_set(err, SV_INVALID,
				     "--labels: %s is no label; write KEY=VALUE, each key once",
				     written);
			return NULL;
		}
		json_object_set_new(labels, key, sv_json_string(value));
	}
	return json_incref(labels);
}

static bool add_new_cluster(struct sv_edits *edits, struct sv_scan *scan, struct sv_error *err)
{
	const char *text = scan->options.new_cluster;
	json_auto_t *parts = sv_json_split(text, '/');
	if (json_array_size(parts) != 2)
		return sv_fail(err, SV_INVALID, "--new-cluster %s: write NAMESPACE/NAME", text);
	json_t *labels = read_labels(scan->options.labels, err);
	if (!labels)
		return false;
	json_auto_t *cluster =
		json_pack("{ss ss s{sO sO so}}", "apiVersion", SV_LIB_API, "kind", "SveltosCluster",
			  "metadata", "namespace", json_array_get(parts, 0), "name",
			  json_array_get(parts, 1), "labels", labels);
	sv_auto_error absence = {0};
	if (sv_cache_get_live_peek(scan->access.cache, sv_ref_of(cluster), &absence))
		return sv_fail(err, SV_INVALID,
			       "--new-cluster %s: it is registered already; to preview other "
			       "labels, pass its SveltosCluster with -f",
			       text);
	json_auto_t *origin = json_pack("{ss}", "place", "--new-cluster");
	sv_edits_write(edits, cluster, origin);
	return true;
}

/* As kubectl does, by what the server or a CRD among the files says of a custom kind. */
static void settle_namespaces(const json_t *entries, struct sv_scan *scan)
{
	json_auto_t *defined = json_object();
	sv_json_each(entry, entries)
		sv_scope_learn(defined, sv_at(entry, "object"));
	sv_auto_lease lease = sv_cache_lease(scan->access.cache);
	sv_json_each(entry, entries) {
		json_t *object = sv_at(entry, "object");
		struct sv_ref ref = sv_ref_of(object);
		enum sv_scope scope = sv_scope_infer(defined, object);
		sv_auto_error unserved = {0};
		const struct sv_kind *kind =
			scope ? NULL
			      : sv_api_kind_peek(lease.api, ref.api_version, ref.kind, &unserved);
		if (kind)
			scope = kind->namespaced ? SV_SCOPE_NAMESPACED : SV_SCOPE_CLUSTER;
		sv_proposal_give_namespace(object, scope, sv_scan_default_namespace_peek(scan));
	}
}

bool sv_edits_requested(struct sv_edits *edits, struct sv_changes *changes, struct sv_scan *scan,
			struct sv_error *err)
{
	json_auto_t *unchanged = json_array();
	json_auto_t *removed = json_array();
	settle_namespaces(changes->sides.before, scan);
	settle_namespaces(changes->sides.after, scan);
	add_difference(edits, unchanged, removed, &changes->sides, scan);
	json_auto_t *written = by_key(edits->writes, sv_scan_default_namespace_peek(scan));
	sv_json_each(text, scan->options.deletions)
		if (!add_deletion(edits, scan, written, sv_json_text_peek(text), err))
			return false;
	if (scan->options.new_cluster && !add_new_cluster(edits, scan, err))
		return false;
	if (!sv_edits_are_empty(edits) || changes->sides.proposes_checkouts)
		changes->unapplied = find_unapplied(scan, unchanged);
	changes->retracted = find_unapplied(scan, removed);
	return true;
}
