#include "commands/inventory/survey.h"

#include "base/text.h"

const struct sv_profile *sv_survey_profile_peek(const struct sv_job *job, const char *id)
{
	const char *slash = strrchr(id, '/');
	if (!slash)
		return NULL;
	return sv_fleet_profile_peek(job->run->fleet,
				     sv_starts(id, "Profile/") ? "Profile" : "ClusterProfile",
				     job->cluster->namespace, slash + 1);
}
