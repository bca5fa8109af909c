/* Turns the batches of a pass into wanted objects, fitted to the cluster that they go to. */
#include "desired/helm/regenerated.h"
#include "desired/pass/objects.h"
#include "desired/pass/scope.h"
#include "desired/source/context.h"
#include "desired/source/sources.h"
#include "doc/json_text.h"
#include "kube/transport/snapshot_format.h"
#include "patch/exclusions.h"

struct assembly {
	struct sv_pass *pass;
	const struct sv_exclusions *exclusions;
	json_t *scopes;
	json_t *discovery_failures;
};

static void release_exclusions(void *value)
{
	sv_exclusions_free(value);
}

static bool make_exclusions(const void *input, struct sv_made *made, struct sv_error *err)
{
	*made = (struct sv_made){sv_exclusions_parse(input, err), release_exclusions,
				 json_array_size(input) << 10};
	return made->value != NULL;
}

static const struct sv_exclusions *read_exclusions(struct sv_pass *pass)
{
	const json_t *entries = sv_at(pass->spec, "driftExclusions");
	if (!json_array_size(entries))
		return NULL;
	sv_auto_error err = {0};
	sv_auto_free char *text = sv_json_dump(entries, SV_JSON_GO);
	const struct sv_exclusions *exclusions =
		sv_pass_once(pass, SV_INPUTS("exclusions", text), make_exclusions, entries, &err);
	if (!exclusions)
		sv_pass_problem(pass, NULL, &err);
	return exclusions;
}

static enum sv_scope find_scope(struct assembly *assembly, struct sv_wanted *wanted)
{
	const struct sv_target *target = assembly->pass->target;
	struct sv_api *api = wanted->local ? target->management : target->api;
	struct sv_ref ref = sv_ref_of(wanted->object);
	sv_auto_error err = {0};
	const struct sv_kind *kind =
		api ? sv_api_kind_peek(api, ref.api_version, ref.kind, &err) : NULL;
	if (kind)
		return kind->namespaced ? SV_SCOPE_NAMESPACED : SV_SCOPE_CLUSTER;
	wanted->unserved = err.code == SV_NOT_SERVED;
	if (api && !wanted->unserved && !json_object_get(assembly->discovery_failures, err.text)) {
		json_object_set_new_nocheck(assembly->discovery_failures, err.text, json_true());
		sv_pass_problem(assembly->pass, NULL, &err);
	}
	enum sv_scope scope = sv_scope_infer(assembly->scopes, wanted->object);
	/* Charts leave the namespace out far more often than they ship a cluster-scoped kind. */
	if (scope == SV_SCOPE_UNKNOWN && wanted->release && !sv_starts(ref.kind, "Cluster"))
		return SV_SCOPE_NAMESPACED;
	return scope;
}

static json_t *make_own(struct sv_pass *pass, struct sv_wanted *wanted)
{
	json_t *copy = sv_pass_keep_json(pass, json_deep_copy(wanted->object));
	wanted->object = copy;
	return copy;
}

static void adjust_namespace(struct assembly *assembly, struct sv_wanted *wanted)
{
	struct sv_pass *pass = assembly->pass;
	enum sv_scope scope = find_scope(assembly, wanted);
	bool stated = *sv_object_namespace(wanted->object) != '\0';
	if (scope != (stated ? SV_SCOPE_CLUSTER : SV_SCOPE_NAMESPACED))
		return;
	json_t *metadata = sv_json_ensure_object_peek(make_own(pass, wanted), "metadata");
	if (stated)
		json_object_del(metadata, "namespace");
	else
		sv_json_set_text(metadata, "namespace",
				 wanted->release ? wanted->release->namespace : "default");
	if (!wanted->release)
		wanted->hash = sv_pass_keep(pass, sv_object_hash(wanted->object));
}

static bool check_confinement(const struct sv_pass *pass, const struct sv_wanted *wanted,
			      struct sv_error *err)
{
	const char *home = pass->summary->profile->namespace;
	if (!wanted->local || !*home || sv_equal(sv_object_namespace(wanted->object), home))
		return true;
	sv_auto_free char *what = sv_ref_describe(sv_ref_of(wanted->object));
	return sv_fail(err, SV_RENDER_FAILED,
		       "%s is Local, and a Profile may deploy those only in its own namespace, %s",
		       what, home);
}

static bool fit(struct assembly *assembly, struct sv_wanted *wanted, struct sv_error *err)
{
	struct sv_pass *pass = assembly->pass;
	adjust_namespace(assembly, wanted);
	wanted->hashed = wanted->object;
	if (!wanted->release && sv_metadata_oddity_peek(wanted->object, "labels"))
		sv_metadata_coerce(make_own(pass, wanted), "labels", pass->desired->warnings);

	const json_t *object = wanted->object;
	wanted->force =
		wanted->origin->force || sv_object_has_annotation(object, SV_KEY("forceRecreate"));
	wanted->ignores_drift = sv_object_has_annotation(object, SV_KEY("driftDetectionIgnore"));
	wanted->kept = wanted->release &&
		       sv_equal(sv_object_annotation(object, "helm.sh/resource-policy"), "keep");
	if (assembly->exclusions) {
		json_auto_t *paths = sv_exclusions_paths(assembly->exclusions, object, err);
		if (!paths)
			return false;
		if (json_array_size(paths))
			wanted->excluded = sv_pass_keep_json(pass, json_incref(paths));
	}
	return check_confinement(pass, wanted, err);
}

static void append(struct sv_wanted_list *list, const struct sv_wanted *wanted)
{
	*SV_APPEND(list->all, list->count) = *wanted;
}

static void add_batch(struct assembly *assembly, const struct sv_batch *batch)
{
	struct sv_pass *pass = assembly->pass;
	sv_json_each(warning, batch->objects->warnings)
		sv_pass_warn(pass, "%s", sv_json_text_peek(warning));
	for (size_t i = 0; i < json_array_size(batch->objects->all); i++) {
		struct sv_wanted wanted = {
			.object = json_array_get(batch->objects->all, i),
			.hash = sv_json_text_peek(json_array_get(batch->objects->hashes, i)),
			.own_hash =
				json_string_value(json_array_get(batch->objects->own_hashes, i)),
			.key = batch->key,
			.origin = batch->origin,
			.release = batch->release,
			.local = batch->origin->local,
			.stored =
				batch->release && (batch->list == &batch->release->stored_objects ||
						   !batch->release->rendered),
			.crd_rule = batch->crd_rule,
		};
		sv_auto_error err = {0};
		if ((i == 0 || assembly->exclusions) && !sv_pass_check_limits(pass, &err)) {
			sv_pass_problem(pass, batch->release, &err);
			return;
		}
		if (!fit(assembly, &wanted, &err)) {
			sv_auto_free char *source = sv_origin_describe(batch->origin);
			sv_error_wrap(&err, "%s", source);
			sv_pass_suspect_problem(pass, batch->release,
						batch->origin->secret ? source : NULL, &err);
		} else if (!batch->release) {
			append(&pass->desired->objects, &wanted);
		} else if (!wanted.crd_rule &&
			   sv_object_has_annotation(wanted.object, SV_HELM_HOOK)) {
			append(&batch->release->hooks, &wanted);
		} else {
			append(batch->list, &wanted);
		}
	}
}

/* A CRD that the chart has among its templates too is the release's own. */
static void add_crds(struct sv_pass *pass, const struct sv_wanted_release *release,
		     const struct sv_wanted_list *own)
{
	json_auto_t *keys = json_object();
	for (size_t i = 0; release->crds.count && i < own->count; i++) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(own->all[i].object));
		json_object_set_new(keys, key, json_true());
	}
	for (size_t i = 0; i < release->crds.count; i++) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(release->crds.all[i].object));
		if (!sv_at(keys, key))
			append(&pass->desired->objects, &release->crds.all[i]);
	}
}

static void add_release(struct sv_pass *pass, struct sv_wanted_release *release)
{
	if (release->uninstall || release->action == SV_RELEASE_CONFLICT)
		return;
	if (release->rendered && pass->target->compared && !pass->decoy_of)
		sv_release_find_regenerated(pass, release);
	bool stored = pass->target->helm != SV_HELM_RENDERED && release->has_stored_objects;
	const struct sv_wanted_list *list =
		stored ? &release->stored_objects : &release->rendered_objects;
	if (pass->target->compared)
		add_crds(pass, release, list);
	for (size_t i = 0; i < list->count; i++)
		append(&pass->desired->objects, &list->all[i]);
}

static void assemble(struct sv_pass *pass)
{
	json_auto_t *scopes = json_object();
	json_auto_t *failures = json_object();
	struct assembly assembly = {pass, read_exclusions(pass), scopes, failures};
	for (size_t i = 0; i < pass->batch_count; i++) {
		sv_json_each(object, pass->batches[i].objects->all)
			sv_scope_learn(scopes, object);
	}
	for (int local = 1; local >= 0; local--) {
		for (size_t i = 0; i < pass->batch_count; i++)
			if (pass->batches[i].origin->local == local)
				add_batch(&assembly, &pass->batches[i]);
	}
	for (size_t i = 0; i < pass->desired->release_count; i++)
		add_release(pass, pass->desired->releases[i]);
}

struct sv_desired *sv_pass_render(struct sv_pass *pass, enum sv_feature feature)
{
	static void (*const render[SV_FEATURE_COUNT])(struct sv_pass *) = {
		[SV_FEATURE_RESOURCES] = sv_render_policies,
		[SV_FEATURE_HELM] = sv_render_charts,
		[SV_FEATURE_KUSTOMIZE] = sv_render_kustomizations,
	};
	struct sv_desired *desired = pass->desired;
	desired->feature = feature;
	desired->holdings->target = *pass->target;
	pass->unproposed = pass->target->unproposed;
	sv_auto_error err = {0};
	if (sv_json_has_text(sv_at(pass->spec, SV_SNAPSHOT_MASKED),
			     sv_feature_name_peek(feature))) {
		sv_error_set(&err, SV_NOT_IN_SNAPSHOT,
			     "the profile holds a secret value that the snapshot masked; take it "
			     "with --show-secrets");
		sv_pass_problem(pass, NULL, &err);
	} else if (sv_spec_entries_peek(pass->spec, feature)) {
		if (!sv_context_check(pass, &err))
			sv_pass_problem(pass, NULL, &err);
		render[feature](pass);
		assemble(pass);
	}
	desired->complete = desired->problem_count == 0;
	pass->desired = NULL;
	return desired;
}
