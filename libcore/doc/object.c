#include "doc/object.h"

#include "base/text.h"

struct sv_ref sv_ref_of(const json_t *object)
{
	return (struct sv_ref){sv_text_at(object, "apiVersion"), sv_object_kind(object),
			       sv_object_namespace(object), sv_object_name(object)};
}

struct sv_ref sv_ref_from_json(const json_t *reference)
{
	return (struct sv_ref){sv_text_at(reference, "apiVersion"), sv_text_at(reference, "kind"),
			       sv_text_at(reference, "namespace"), sv_text_at(reference, "name")};
}

json_t *sv_ref_to_json(struct sv_ref ref)
{
	json_t *reference = json_object();
	sv_json_set_text(reference, "apiVersion", ref.api_version);
	sv_json_set_text(reference, "kind", ref.kind);
	sv_json_set_text(reference, "namespace", ref.namespace);
	sv_json_set_text(reference, "name", ref.name);
	return reference;
}

static size_t group_length(const char *api_version)
{
	const char *slash = strchr(api_version, '/');
	return slash ? (size_t)(slash - api_version) : 0;
}

char *sv_ref_key(struct sv_ref ref)
{
	const char *api_version = sv_or(ref.api_version, "");
	return sv_format("%.*s/%s/%s/%s", (int)group_length(api_version), api_version,
			 sv_or(ref.kind, ""), sv_or(ref.namespace, ""), sv_or(ref.name, ""));
}

char *sv_ref_describe(struct sv_ref ref)
{
	return sv_format("%s %s%s%s", sv_or(ref.kind, ""), sv_or(ref.namespace, ""),
			 sv_empty(ref.namespace) ? "" : "/", sv_or(ref.name, ""));
}

char *sv_group_of(const char *api_version)
{
	return sv_copy_bytes(api_version, group_length(api_version));
}

const char *sv_version_of_peek(const char *api_version)
{
	const char *slash = strchr(api_version, '/');
	return slash ? slash + 1 : api_version;
}

char *sv_api_version(const char *group, const char *version)
{
	return sv_empty(group) ? sv_copy(version) : sv_format("%s/%s", group, version);
}

bool sv_object_is(const json_t *object, const char *group, const char *kind)
{
	const char *api_version = sv_text_at(object, "apiVersion");
	return sv_equal(sv_object_kind(object), kind) &&
	       group_length(api_version) == strlen(group) && sv_starts(api_version, group);
}

json_t *sv_object_condition_peek(const json_t *object, const char *type)
{
	return sv_json_find_peek(sv_at(object, "status", "conditions"), "type", type);
}

bool sv_object_is_secret(const json_t *object)
{
	const char *api_version = sv_text_at(object, "apiVersion");
	bool is_custom = memchr(api_version, '.', group_length(api_version)) != NULL;
	return sv_equal(sv_object_kind(object), "Secret") && !is_custom;
}

bool sv_object_is_data(const json_t *object)
{
	return sv_object_is(object, "", "ConfigMap") || sv_object_is(object, "", "Secret");
}

bool sv_is_crd(struct sv_ref ref)
{
	return sv_starts(ref.api_version, "apiextensions.k8s.io/") &&
	       sv_equal(ref.kind, "CustomResourceDefinition");
}
