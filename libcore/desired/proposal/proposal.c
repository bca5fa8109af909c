#include "desired/proposal/proposal.h"

#include "base/file.h"
#include "base/text.h"
#include "desired/files/tools.h"
#include "desired/kustomize/kustomization.h"
#include "desired/proposal/admission.h"
#include "desired/proposal/fault.h"
#include "doc/manifest.h"
#include "doc/manifest_files.h"
#include "fleet/identity.h"
#include "fleet/schema.h"

struct proposal_reading {
	json_t *entries; /* of sv_proposal_entry() */
	struct sv_secrets *secrets;
};

json_t *sv_proposal_entry(const json_t *written, const char *file, json_int_t line)
{
	json_t *object = json_deep_copy(written);
	json_t *warnings = json_array();
	json_t *faults = json_array();
	sv_admit(object, warnings, faults);
	/* From what is written, since admission adds the defaults of the newest release. */
	json_t *later =
		sv_spec_later_fields(sv_object_is_profile(written) ? sv_at(written, "spec") : NULL);
	return json_pack("{so so so sI so so so so}", "object", object, "written",
			 json_deep_copy(written), "file", sv_json_string(file), "line", line,
			 "place", sv_json_format("%s:%" JSON_INTEGER_FORMAT, file, line),
			 "warnings", warnings, "faults", faults, "later", later);
}

bool sv_proposal_tolerate(json_t *entries, struct sv_error *err)
{
	sv_json_each(entry, entries) {
		struct sv_ref ref = sv_ref_of(sv_at(entry, "object"));
		sv_json_each(fault, sv_at(entry, "faults")) {
			if (sv_fault_is(fault, SV_FAULT_STOPS))
				return sv_fail(err, SV_INVALID, "%s: %s%s%s: %s",
					       sv_text_at(entry, "place"), ref.kind,
					       *ref.name ? " " : "", ref.name,
					       sv_text_at(fault, "message"));
			if (sv_at(fault, "warning"))
				json_array_append(sv_at(entry, "warnings"),
						  sv_at(fault, "warning"));
		}
	}
	return true;
}

static void add_entry(struct proposal_reading *reading, const json_t *read)
{
	const json_t *object = sv_at(read, "object");
	if (sv_starts(sv_text_at(object, "apiVersion"), "kustomize.config.k8s.io/"))
		return;
	sv_api_register_credentials(reading->secrets, object);
	json_array_append_new(reading->entries, sv_proposal_entry(object, sv_text_at(read, "file"),
								  sv_integer_at(read, "line")));
}

/* Takes over `entries`, which is NULL when they could not be read. */
static bool add_entries(struct proposal_reading *reading, json_t *entries)
{
	json_auto_t *owned = entries;
	sv_json_each(entry, owned)
		add_entry(reading, entry);
	return owned != NULL;
}

static bool add_file(void *reading, const char *path, struct sv_error *err)
{
	return add_entries(reading, sv_manifest_read(path, SV_DOCUMENT_MANIFEST, err));
}

/* In a merge gate the directory is the pull request's, so it is trusted no more than a source. */
static char *build(const char *directory, bool allow_remote, const atomic_bool *cancelled,
		   struct sv_error *err)
{
	if (!allow_remote && !sv_kustomization_check_local(directory, err))
		return NULL;
	sv_auto(sv_directory_discard) char *scratch = sv_directory_temporary(err);
	if (!scratch)
		return NULL;
	json_auto_t *arguments =
		json_pack("[ssso]", "kubectl", "kustomize", "--", sv_json_string(directory));
	struct sv_tools *tools = sv_tools_new(cancelled);
	char *output = sv_tools_run(
		tools, (struct sv_tool_call){arguments, scratch, .allow_git = allow_remote}, err);
	sv_tools_free(tools);
	return output;
}

static bool add_kustomization(struct proposal_reading *reading, const struct sv_options *options,
			      const atomic_bool *cancelled, struct sv_error *err)
{
	const char *directory = options->kustomize;
	sv_auto_free char *text = build(directory, options->allow_remote, cancelled, err);
	if (!text)
		return sv_fail_within(err, "-k %s", directory);
	return add_entries(reading, sv_manifest_parse(directory, text, strlen(text), err));
}

json_t *sv_proposal_read_any(const struct sv_options *options, struct sv_secrets *secrets,
			     const atomic_bool *cancelled, struct sv_error *err)
{
	json_auto_t *entries = json_array();
	struct proposal_reading reading = {entries, secrets};
	sv_json_each(name, options->filename) {
		if (!sv_manifest_files_each(sv_json_text_peek(name), options->recursive, add_file,
					    &reading, err))
			return NULL;
	}
	const char *directory = sv_or(options->kustomize, "");
	if (*directory && !add_kustomization(&reading, options, cancelled, err))
		return NULL;
	return json_incref(entries);
}

bool sv_proposal_fail_empty(const struct sv_options *options, struct sv_error *err)
{
	sv_auto_free char *names = sv_json_join(options->filename, ", ");
	return sv_fail(
		err, SV_INVALID,
		"no objects in %s; of a directory only .yaml, .yml and .json files are read, "
		"and its subdirectories only with -R",
		sv_or(names, options->kustomize));
}

json_t *sv_proposal_read(const struct sv_options *options, struct sv_secrets *secrets,
			 const atomic_bool *cancelled, struct sv_error *err)
{
	json_auto_t *entries = sv_proposal_read_any(options, secrets, cancelled, err);
	if (!entries || (!json_array_size(entries) && !sv_proposal_fail_empty(options, err)))
		return NULL;
	return json_incref(entries);
}

void sv_proposal_free(struct sv_proposal *proposal)
{
	if (!proposal)
		return;
	json_decref(proposal->objects);
	json_decref(proposal->warnings);
	json_decref(proposal->entries);
	json_decref(proposal->refusals);
	json_decref(proposal->refused);
	free(proposal);
}

void sv_proposal_give_namespace(json_t *object, enum sv_scope scope, const char *namespace)
{
	json_t *metadata = sv_at(object, "metadata");
	if (scope == SV_SCOPE_CLUSTER)
		json_object_del(metadata, "namespace");
	else if (scope == SV_SCOPE_NAMESPACED && !*sv_object_namespace(object))
		sv_json_set_text(metadata, "namespace", namespace);
}

json_t *sv_proposal_entry_name(const json_t *entry, const char *namespace)
{
	const json_t *object = sv_at(entry, "object");
	json_auto_t *head =
		json_pack("{ss ss s{ss ss}}", "apiVersion", sv_text_at(object, "apiVersion"),
			  "kind", sv_object_kind(object), "metadata", "namespace",
			  sv_object_namespace(object), "name", sv_object_name(object));
	sv_proposal_give_namespace(head, sv_scope_infer(NULL, head), namespace);
	return sv_ref_to_json(sv_ref_of(head));
}

struct sv_proposal *sv_proposal_new(const json_t *files, const char *namespace)
{
	struct sv_proposal *proposal = sv_alloc(1, sizeof(*proposal));
	*proposal = (struct sv_proposal){json_array(), json_array(), json_object(), json_array(),
					 json_object()};
	json_auto_t *by_key = json_object();
	sv_json_each(entry, files) {
		json_t *object = json_deep_copy(sv_at(entry, "object"));
		const char *place = sv_text_at(entry, "place");
		sv_proposal_give_namespace(object, sv_scope_infer(NULL, object), namespace);
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		sv_auto_free char *what = sv_ref_describe(sv_ref_of(object));
		sv_json_each(warning, sv_at(entry, "warnings"))
			json_array_append_new(proposal->warnings,
					      sv_json_format("%s: %s: %s", place, what,
							     sv_json_text_peek(warning)));
		if (sv_at(by_key, key))
			json_array_append_new(
				proposal->warnings,
				sv_json_format("%s: %s replaces the one at %s", place, what,
					       sv_text_at(proposal->entries, key, "place")));
		json_object_set_new(by_key, key, object);
		json_object_set(proposal->entries, key, entry);
	}
	sv_json_each_member(key, object, by_key)
		json_array_append(proposal->objects, object);
	return proposal;
}

bool sv_proposal_has(const struct sv_proposal *proposal, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_at(proposal->entries, key) != NULL;
}

void sv_proposal_refuse(struct sv_proposal *proposal, struct sv_ref ref, const char *pointer,
			const char *message)
{
	sv_auto_free char *key = sv_ref_key(ref);
	json_array_append_new(proposal->refusals,
			      json_pack("{so so so}", "object", sv_ref_to_json(ref), "pointer",
					sv_json_string(pointer), "message",
					sv_json_string(message)));
	json_object_set_new(proposal->refused, key, json_true());
}

bool sv_proposal_refuses(const struct sv_proposal *proposal, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_at(proposal->refused, key) != NULL;
}
