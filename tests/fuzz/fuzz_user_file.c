/* Reads the input as each kind of file that people write. A refusal must come with a message. */
#include <stdint.h>
#include <unistd.h>

#include "base/text.h"
#include "desired/kustomize/kustomization.h"
#include "desired/proposal/admission.h"
#include "doc/lines/outline.h"
#include "doc/manifest.h"
#include "fleet/health_rules.h"
#include "fleet/routes.h"
#include "report/accept.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_accepted(const char *text, size_t size, struct sv_error *err)
{
	json_auto_t *documents = sv_document_parse(text, size, SV_DOCUMENT_SETTINGS, NULL, err);
	sv_auto(sv_accepted_freep) struct sv_accepted *accepted =
		documents ? sv_accepted_new(documents, 0, err) : NULL;
	json_auto_t *details = json_pack("{s:[{s:s}]}", "fields", "path", "/spec");
	struct sv_finding finding = {
		.place = {.cluster = "a/b", .object = {.kind = "K", .name = "n"}},
		.verdict = SV_MODIFIED,
		.details = details};
	if (accepted)
		sv_accepted_apply(accepted, &finding);
	return accepted;
}

static bool read_config(const char *text, size_t size, struct sv_error *err)
{
	static FILE *file;
	if (!file)
		file = tmpfile();
	if (!file || ftruncate(fileno(file), 0) != 0 || pwrite(fileno(file), text, size, 0) < 0)
		abort();
	sv_auto_free char *path = sv_format("/dev/fd/%d", fileno(file));
	sv_auto_config config = {0};
	sv_auto(sv_health_rules_clear) struct sv_health_rules rules = {0};
	if (!sv_config_read(&config, path, err) || !sv_health_rules_load(&rules, &config, err))
		return false;
	sv_auto(sv_routes_freep) struct sv_routes *routes =
		sv_routes_load(&(struct sv_options){0}, &config, err);
	return routes;
}

static bool read_profiles(const char *text, size_t size, struct sv_error *err)
{
	json_auto_t *objects = sv_manifest_objects("input", text, size, err);
	json_auto_t *warnings = json_array();
	json_auto_t *faults = json_array();
	sv_json_each(object, objects)
		sv_admit(object, warnings, faults);
	return objects;
}

static bool read_kustomization(const char *text, size_t size, struct sv_error *err)
{
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	if (!sv_tree_add(tree, "app/kustomization.yaml", text, size, err) ||
	    !sv_tree_add(tree, "app/a.yaml", text, size, err) ||
	    !sv_tree_add(tree, "base/kustomization.yaml", "{}", 2, err))
		abort();
	sv_tree_seal(tree);
	bool has_remotes = false;
	json_auto_t *vetted = sv_kustomization_vet(
		(struct sv_kustomization){.tree = tree, .directory = "app"}, &has_remotes, err);
	return vetted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static bool (*const readers[])(const char *, size_t, struct sv_error *) = {
		read_accepted, read_config, read_profiles, read_kustomization};
	for (size_t i = 0; i < SV_COUNT(readers); i++) {
		sv_auto_error err = {0};
		if (!readers[i]((const char *)data, size, &err) && sv_empty(err.text))
			abort();
	}
	json_decref(sv_outline_read((const char *)data, size));
	return 0;
}
