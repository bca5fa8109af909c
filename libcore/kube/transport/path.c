#include "kube/transport/path.h"

#include "base/encoding.h"
#include "base/text.h"

bool sv_path_is_segment(const char *name)
{
	return !sv_empty(name) && !sv_one_of(name, ".", "..") && !strpbrk(name, "/%");
}

bool sv_path_is_api_version(const char *api_version)
{
	sv_auto_free char *group = sv_group_of(api_version);
	return (!strchr(api_version, '/') || sv_path_is_segment(group)) &&
	       sv_path_is_segment(sv_version_of_peek(api_version));
}

void sv_path_add_segment(struct sv_buffer *path, const char *name)
{
	if (sv_empty(name))
		return;
	sv_auto_free char *encoded = sv_percent_encode(name);
	sv_buffer_format(path, "/%s", encoded);
}

void sv_path_add_query(struct sv_buffer *path, const char *key, const char *value)
{
	if (sv_empty(value))
		return;
	sv_auto_free char *encoded = sv_percent_encode(value);
	sv_buffer_format(path, "%c%s=%s", strchr(sv_buffer_peek(path), '?') ? '&' : '?', key,
			 encoded);
}

void sv_path_add_api_version(struct sv_buffer *path, const char *api_version)
{
	sv_auto_free char *group = sv_group_of(api_version);
	sv_path_add_segment(path, *group ? "apis" : "api");
	sv_path_add_segment(path, group);
	sv_path_add_segment(path, sv_version_of_peek(api_version));
}

void sv_path_add_collection(struct sv_buffer *path, const struct sv_kind *kind,
			    const char *namespace)
{
	sv_path_add_api_version(path, kind->api_version);
	if (*namespace) {
		sv_path_add_segment(path, "namespaces");
		sv_path_add_segment(path, namespace);
	}
	sv_path_add_segment(path, kind->resource);
}
