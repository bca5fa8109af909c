#include "fleet/identity.h"

#include "base/text.h"

char *sv_profile_id(const char *kind, const char *namespace, const char *name)
{
	if (sv_equal(kind, "Profile"))
		return sv_format("Profile/%s/%s", namespace, name);
	return sv_format("ClusterProfile/%s", name);
}

struct sv_ref sv_release_ref(const char *namespace, const char *name)
{
	return (struct sv_ref){"", "HelmRelease", namespace, name};
}

char *sv_located_key(struct sv_ref ref, bool local)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_format("%d%s", local, key);
}
