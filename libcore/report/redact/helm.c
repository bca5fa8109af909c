#include "report/redact/helm.h"

#include "base/encoding.h"
#include "base/text.h"
#include "controller/helm_release.h"
#include "controller/stored_chart.h"
#include "desired/source/secret_values.h"
#include "doc/json_text.h"
#include "doc/masking/embedded.h"
#include "doc/yaml.h"
#include "report/redact/tainted.h"

static struct sv_release *decode(const json_t *secret)
{
	const json_t *data = sv_at(secret, "data", "release");
	sv_auto_error ignored = {0};
	if (!data || !sv_equal(sv_text_at(secret, "type"), "helm.sh/release.v1"))
		return NULL;
	return sv_release_decode(sv_json_text_peek(data), json_string_length(data), &ignored);
}

static json_t *documents_of(const char *manifest)
{
	sv_auto_error ignored = {0};
	return sv_yaml_parse_all(manifest, strlen(manifest), &ignored);
}

/* A checksum of a Secret would confirm a guess at it. One that a decoy has too is of none. */
static void register_checksums(struct sv_secrets *secrets, const json_t *documents,
			       const json_t *public)
{
	json_auto_t *digests = sv_digests_in(documents);
	sv_json_each(digest, digests)
		if (!sv_at(public, json_string_value(digest)))
			sv_secrets_add_leaves(secrets, digest);
}

void sv_helm_secret_register(const struct sv_masking *masking, const json_t *secret)
{
	sv_auto(sv_release_freep) struct sv_release *release = decode(secret);
	if (!release)
		return;
	json_auto_t *documents = documents_of(release->manifest);
	sv_embedded_register(masking->secrets, documents);
	sv_secrets_add_passwords(masking->secrets, release->config);
	struct sv_insight insight = sv_insight_into(masking->insights, release);
	if (insight.given_secrets)
		register_checksums(masking->secrets, documents, insight.words);
}

/*
 * Masking a wanted value makes no false drift: a live object that still has that value is
 * withheld, and one that has another has really drifted.
 */
static json_t *masked_documents(const struct sv_masking *masking, const char *manifest)
{
	json_t *documents = documents_of(manifest);
	sv_json_each(document, documents)
		sv_masking_apply_object(masking, document);
	return documents;
}

static json_t *manifest_of(const json_t *documents)
{
	sv_auto_buffer text = {0};
	sv_json_each(document, documents) {
		sv_buffer_add(&text, "---\n");
		sv_yaml_write(&text, document, SV_YAML_UNFOLDED);
	}
	return sv_json_string(sv_buffer_peek(&text));
}

static json_t *masked_crds(const struct sv_masking *masking, const struct sv_release *release)
{
	json_t *files = json_array();
	sv_json_each(file, release->crds) {
		sv_auto_buffer text = {0};
		sv_auto_error ignored = {0};
		sv_base64_decode(&text, json_string_value(file), json_string_length(file),
				 &ignored);
		json_auto_t *documents = masked_documents(masking, sv_buffer_peek(&text));
		json_auto_t *masked = manifest_of(documents);
		sv_auto_free char *data =
			sv_base64_encode(sv_json_text_peek(masked), json_string_length(masked));
		json_array_append_new(
			files, json_pack("{so ss}", "name",
					 sv_json_format("crds/%zu.yaml", json_array_size(files)),
					 "data", data));
	}
	return files;
}

char *sv_helm_secret_reduce(const struct sv_masking *masking, const json_t *secret, json_t *tainted)
{
	sv_auto(sv_release_freep) struct sv_release *release = decode(secret);
	json_auto_t *documents = release ? masked_documents(masking, release->manifest) : NULL;
	if (!documents)
		return NULL;
	struct sv_insight insight = sv_insight_into(masking->insights, release);
	bool may_hold_lookups = release->may_look_up && !insight.is_explained;
	if (may_hold_lookups)
		sv_tainted_scrub(tainted, documents, release, insight.words);
	json_auto_t *record = json_pack(
		"{ss ss sI s{ss ss ss} s{s{ss ss ss} sO} sO so}", "name", release->name,
		"namespace", release->namespace, "version", (json_int_t)release->revision, "info",
		"status", release->status, "description", release->description, "last_deployed",
		release->deployed_at, "chart", "metadata", "name", release->chart, "version",
		release->version, "appVersion", release->app_version, "values", release->defaults,
		"config", release->config, "manifest", manifest_of(documents));
	json_object_set_new(sv_at(record, "chart"), "files", masked_crds(masking, release));
	json_object_set_new(sv_at(record, "chart"), SV_SAVED_CHART_MAY_LACK_CRDS,
			    json_boolean(release->may_lack_crds && !insight.has_all_crds));
	json_t *dependencies =
		sv_json_ensure_array_peek(sv_at(record, "chart", "metadata"), "dependencies");
	sv_json_each(name, release->dependencies)
		json_array_append_new(dependencies, json_pack("{sO}", "name", name));
	sv_masking_apply(masking, sv_at(record, "info"), "description");
	if (may_hold_lookups)
		sv_masking_blank_quotations(sv_at(record, "info"));
	sv_masking_apply(masking, sv_at(record, "chart"), "values");
	sv_masking_apply(masking, record, "config");
	sv_auto_free char *text = sv_json_dump(record, SV_JSON_PLAIN);
	sv_auto_free char *stored = sv_base64_encode(text, strlen(text));
	return sv_base64_encode(stored, strlen(stored));
}
