#include "desired/input_hash.h"

#include "base/encoding.h"
#include "controller/compat/deploys.h"
#include "controller/spec_bytes.h"
#include "controller/status.h"
#include "desired/helm/values.h"
#include "desired/kustomize/values.h"
#include "desired/source/context.h"
#include "desired/source/flux.h"
#include "desired/source/literals.h"
#include "desired/source/patches.h"
#include "desired/source/remote.h"
#include "doc/json_text.h"

/* Go's sort keeps the order of equal entries only up to this many. */
#define MOST_SORTED_STABLY 12

/* A step that fails leaves `error`, and the hash is then unknown whatever later steps add. */
struct hashing {
	struct sv_pass *pass;
	const json_t *object;
	struct sv_buffer text;
	bool values_changed; /* by a release's own valuesHash */
	bool loose;          /* a difference does not prove that a deploy will come */
	struct sv_error error;
};

static void give_up(struct hashing *hashing, const char *why)
{
	sv_error_set(&hashing->error, SV_UNSUPPORTED, "%s", why);
}

static void add_taken(struct sv_buffer *out, char *text)
{
	sv_buffer_add(out, text);
	free(text);
}

static void add_json_digest(struct sv_buffer *out, const json_t *value)
{
	sv_auto_free char *text = sv_json_dump(value, SV_JSON_GO);
	add_taken(out, sv_sha256_hex(text, strlen(text)));
}

static void add_part(struct hashing *hashing, const char *member, const json_t *part)
{
	add_taken(&hashing->text, sv_spec_part_digest(hashing->pass->cluster, member, part));
}

static void add_map(struct hashing *hashing, const json_t *map, enum sv_literals form)
{
	sv_literals_add(&hashing->text, hashing->pass, map, form, &hashing->error);
}

static void add_tier(struct hashing *hashing, const json_t *holder)
{
	sv_buffer_format(&hashing->text, "%lld", (long long)sv_integer_at(holder, "tier"));
}

static const char *flag_peek(const struct hashing *hashing, const char *flag)
{
	const struct sv_cluster *cluster = hashing->pass->cluster;
	return sv_install_flag_peek(cluster->install, cluster->shard, flag);
}

/* NULL for a source that is absent, as well as on a failure. */
static const json_t *source_peek(struct hashing *hashing, struct sv_ref ref)
{
	struct sv_pass *pass = hashing->pass;
	bool is_flux = sv_flux_kind_peek(ref.kind);
	if (is_flux && sv_flux_rests_on_checkout(pass->renderer, ref))
		give_up(hashing, "a checkout has no revision");
	/* Only a new digest wakes the controller; its revision and annotations are hashed. */
	hashing->loose |= is_flux;
	sv_auto_error err = {0};
	const json_t *source = is_flux ? sv_source_get_peek(pass, ref, &err)
				       : sv_source_content_peek(pass, ref, &err);
	if (!source && err.code != SV_NOT_FOUND && err.code != SV_SOURCE_MISSING)
		sv_error_copy(&hashing->error, &err);
	return source;
}

static void add_source(struct hashing *hashing, const json_t *source)
{
	const char *kind = sv_object_kind(source);
	bool is_secret = sv_equal(kind, "Secret");
	/* The controller's cache drops some annotations. */
	bool uncached = sv_equal(flag_peek(hashing, "disable-secret-caching"), "true") &&
			(is_secret ? !sv_compat_always_caches_secrets(hashing->pass->cluster)
				   : sv_equal(kind, "ConfigMap"));
	hashing->loose |= uncached; /* a change in those wakes nothing */
	sv_buffer_add(&hashing->text, sv_text_at(source, "status", "artifact", "revision"));
	add_map(hashing, sv_at(source, "metadata", "annotations"),
		uncached ? SV_LITERAL_TEXTS : SV_LITERAL_ANNOTATIONS);
	add_map(hashing, sv_at(source, "data"), is_secret ? SV_LITERAL_BYTES : SV_LITERAL_TEXTS);
	add_map(hashing, sv_at(source, "binaryData"), SV_LITERAL_BYTES);
}

static void add_template_resources(struct hashing *hashing)
{
	const json_t *resources = sv_context_resources_peek(hashing->pass, &hashing->error);
	if (!json_object_size(resources))
		return;
	sv_auto_buffer digests = {0};
	json_auto_t *identifiers = sv_json_sorted_keys(resources);
	sv_json_each(identifier, identifiers)
		add_json_digest(&digests, sv_at(resources, json_string_value(identifier)));
	unsigned char digest[SV_SHA256_BYTES];
	sv_sha256(digests.data, digests.length, digest);
	sv_buffer_add_bytes(&hashing->text, digest, sizeof(digest));
	hashing->loose = true;
}

static void add_patches(struct hashing *hashing)
{
	struct sv_patch_set patches;
	if (sv_patch_set_read(hashing->pass, &patches))
		sv_base64_decode(&hashing->text, patches.hash, strlen(patches.hash),
				 &hashing->error);
	else
		give_up(hashing, "the patches fail");
}

/* It is hashed in every mode, but wakes the controller only where drift is detected. */
static void add_agent_config(struct hashing *hashing)
{
	struct sv_ref ref = {"v1", "ConfigMap", hashing->pass->cluster->install->namespace,
			     flag_peek(hashing, "drift-detection-config")};
	if (!*ref.name)
		return;
	add_map(hashing, sv_at(source_peek(hashing, ref), "data"), SV_LITERAL_TEXTS);
	hashing->loose = true;
}

/* What every feature's hash begins with. */
static void add_settings(struct hashing *hashing)
{
	const json_t *spec = hashing->pass->spec;
	const struct sv_cluster *cluster = hashing->pass->cluster;
	bool detects = sv_spec_sync_mode(spec) == SV_SYNC_DRIFT_DETECTION;
	bool agentless = sv_install_agent_mode(cluster->install, SV_ROLE_ADDONS, cluster->shard) ==
			 SV_AGENTLESS;
	sv_buffer_format(&hashing->text, "%s%s%s", sv_text_at(spec, "syncMode"),
			 detects && agentless ? "agentless" : "",
			 sv_true_at(spec, "reloader") ? "true" : "false");
	add_tier(hashing, spec);
	sv_buffer_format(&hashing->text, "%s%s",
			 sv_true_at(spec, "continueOnConflict") ? "true" : "false",
			 detects ? "v1.0.1" : "");
	add_template_resources(hashing);
	add_patches(hashing);
	add_agent_config(hashing);
	if (sv_at(spec, "driftExclusions"))
		add_part(hashing, "driftExclusions", sv_at(spec, "driftExclusions"));
}

static int compare_by(const json_t *left, const json_t *right, const char *const *fields)
{
	int order = 0;
	for (; !order && *fields; fields++)
		order = strcmp(sv_text_at(left, *fields), sv_text_at(right, *fields));
	return order;
}

static int compare_references(const json_t *left, const json_t *right)
{
	return compare_by(left, right, SV_WORDS("kind", "namespace", "name"));
}

static int compare_charts(const json_t *left, const json_t *right)
{
	return compare_by(left, right,
			  SV_WORDS("repositoryURL", "releaseNamespace", "releaseName"));
}

static json_t *sorted_entries(struct hashing *hashing, enum sv_feature feature)
{
	json_t *entries = json_array();
	sv_json_each(entry, sv_spec_entries_peek(hashing->pass->spec, feature))
		json_array_append_new(entries, json_deep_copy(entry));
	sv_json_sort(entries, feature == SV_FEATURE_HELM ? compare_charts : compare_references);
	hashing->loose |= json_array_size(entries) > MOST_SORTED_STABLY;
	return entries;
}

static const json_t *entry_source_peek(struct hashing *hashing, const json_t *entry)
{
	struct sv_ref ref = sv_source_ref(entry);
	return sv_context_resolve(hashing->pass, &ref, &hashing->error) ? source_peek(hashing, ref)
									: NULL;
}

static void add_policies(struct hashing *hashing, const json_t *entries)
{
	add_part(hashing, "policyRefs", entries);
	json_auto_t *resolved = json_array();
	json_auto_t *last_entries = json_object(); /* a source named twice has its last tier */
	sv_json_each(entry, entries) {
		struct sv_ref ref = sv_source_ref(entry);
		if (sv_at(entry, "remoteURL") ||
		    !sv_context_resolve(hashing->pass, &ref, &hashing->error))
			continue;
		sv_auto_free char *key = sv_ref_key(ref);
		json_object_set(last_entries, key, entry);
		json_array_append_new(resolved, sv_ref_to_json(ref));
	}
	sv_json_sort(resolved, compare_references);
	sv_json_each(reference, resolved) {
		struct sv_ref ref = sv_source_ref(reference);
		const json_t *source = source_peek(hashing, ref);
		if (!source)
			continue;
		sv_auto_free char *key = sv_ref_key(ref);
		add_source(hashing, source);
		add_tier(hashing, sv_at(last_entries, key));
	}
}

static void add_remote_policies(struct hashing *hashing)
{
	sv_json_each(entry, sv_spec_entries_peek(hashing->pass->spec, SV_FEATURE_RESOURCES)) {
		const json_t *remote = sv_at(entry, "remoteURL");
		const struct sv_tree *tree =
			remote ? sv_remote_tree_peek(hashing->pass, remote, SV_REMOTE_MANIFESTS,
						     &hashing->error)
			       : NULL;
		if (!tree)
			continue;
		add_taken(&hashing->text, sv_sha256_hex(tree->files->bytes, tree->files->length));
		add_tier(hashing, entry);
		sv_buffer_add(&hashing->text, sv_true_at(remote, "template") ? "true" : "false");
		hashing->loose = true; /* the address may answer the controller otherwise */
	}
}

static void add_kustomization(struct hashing *hashing, const json_t *entry)
{
	if (sv_at(entry, "remoteURL")) {
		give_up(hashing, "an archive's own bytes are not kept");
		return;
	}
	const json_t *source = entry_source_peek(hashing, entry);
	if (!source)
		return;
	add_source(hashing, source);
	add_tier(hashing, entry);
	const json_t *values = sv_kustomize_values_peek(hashing->pass, entry, &hashing->error);
	if (json_object_size(values))
		add_json_digest(&hashing->text, values);
}

static void add_chart(struct hashing *hashing, const json_t *entry)
{
	add_part(hashing, "helmCharts", entry);
	struct sv_ref ref;
	const char *path = NULL;
	if (sv_flux_chart_url(hashing->pass, sv_text_at(entry, "repositoryURL"), &ref, &path)) {
		const json_t *source = sv_context_resolve(hashing->pass, &ref, &hashing->error)
					       ? source_peek(hashing, ref)
					       : NULL;
		if (!source)
			return;
		if (sv_at(source, "status", "artifact"))
			sv_buffer_format(&hashing->text, "%s%s",
					 sv_text_at(source, "status", "artifact", "revision"),
					 path);
	}
	sv_auto_free char *values = sv_helm_values_text(hashing->pass, entry, &hashing->error);
	if (!values)
		return;
	sv_buffer_add(&hashing->text, values);
	const json_t *status = sv_release_entry_peek(sv_release_entries_peek(hashing->object),
						     sv_release_entry_ref(entry));
	sv_auto_free char *hash = sv_helm_values_hash(values);
	hashing->values_changed |= sv_at(entry, "valuesFrom") && sv_at(status, "valuesHash") &&
				   !sv_equal(sv_text_at(status, "valuesHash"), hash);
}

static void add_feature(struct hashing *hashing, enum sv_feature feature)
{
	json_auto_t *entries = sorted_entries(hashing, feature);
	if (feature == SV_FEATURE_HELM && !json_array_size(entries))
		return;
	add_settings(hashing);
	if (feature == SV_FEATURE_RESOURCES)
		add_policies(hashing, entries);
	else if (feature == SV_FEATURE_KUSTOMIZE)
		add_part(hashing, "kustomizationRefs", entries);
	sv_json_each(entry, feature == SV_FEATURE_RESOURCES ? NULL : entries)
		(feature == SV_FEATURE_HELM ? add_chart : add_kustomization)(hashing, entry);
	sv_json_each(check, sv_at(hashing->pass->spec, "validateHealths"))
		if (sv_equal(sv_text_at(check, "featureID"), sv_feature_name_peek(feature)))
			add_part(hashing, "validateHealths", check);
	if (feature == SV_FEATURE_RESOURCES)
		add_remote_policies(hashing);
	/* Values are merged as Go would, not by it, so a difference needs a second witness. */
	if (feature == SV_FEATURE_HELM)
		hashing->loose |= !hashing->values_changed;
}

enum sv_hash_match sv_input_hash_match(struct sv_renderer *renderer,
				       const struct sv_summary *summary, const json_t *object,
				       enum sv_feature feature)
{
	const char *recorded = sv_text_at(sv_feature_status_peek(object, feature), "hash");
	enum sv_hash_recipe recipe = sv_compat_hash_recipe(summary->cluster);
	sv_auto_buffer theirs = {0};
	sv_auto_error ignored = {0};
	if (recipe == SV_RECIPE_OTHER ||
	    !sv_base64_decode(&theirs, recorded, strlen(recorded), &ignored) ||
	    theirs.length != SV_SHA256_BYTES)
		return SV_HASH_UNKNOWN;
	sv_auto_pass pass = sv_pass_begin(renderer, summary);
	struct hashing hashing = {&pass, object};
	add_feature(&hashing, feature);
	unsigned char ours[SV_SHA256_BYTES];
	sv_sha256(sv_buffer_peek(&hashing.text), hashing.text.length, ours);
	bool failed = hashing.error.code;
	sv_buffer_clear(&hashing.text);
	sv_error_clear(&hashing.error);

	if (!failed && memcmp(ours, theirs.data, sizeof(ours)) == 0)
		return SV_HASH_SAME;
	if (failed || recipe == SV_RECIPE_GUESSED)
		return SV_HASH_UNKNOWN;
	bool ran_templates = pass.content_data || pass.name_data;
	/* A snapshot has stand-ins for secret values. */
	return hashing.loose || ran_templates || recipe != SV_RECIPE_EXACT ||
			       renderer->options.from_snapshot
		       ? SV_HASH_DIFFERS
		       : SV_HASH_CHANGED;
}
