#include "run/inventory/survey.h"

#include "base/text.h"
#include "fleet/kind_names.h"

bool sv_survey_takes_kind(const struct sv_run *run, struct sv_ref ref)
{
	const json_t *kinds = sv_at(run->request, "kind");
	sv_json_each(kind, kinds)
		if (sv_kind_is_named(sv_json_text_peek(kind), ref.api_version, ref.kind))
			return true;
	return !json_array_size(kinds);
}

const struct sv_profile *sv_survey_profile_peek(const struct sv_job *job, const char *id)
{
	const char *slash = strrchr(id, '/');
	if (!slash)
		return NULL;
	return sv_fleet_profile_peek(job->run->fleet,
				     sv_starts(id, "Profile/") ? "Profile" : "ClusterProfile",
				     job->cluster->namespace, slash + 1);
}
