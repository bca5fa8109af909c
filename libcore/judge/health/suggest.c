#include "judge/health/suggest.h"

#include "base/text.h"

void sv_cause_suggest(json_t *cause, const char *format, ...)
{
	sv_auto_free char *command = SV_FORMATTED(format);
	sv_json_set_text(cause, "command", command);
}

void sv_suggest_own(json_t *cause, const char *command, const struct sv_summary *summary)
{
	sv_auto_free char *flags = sv_place_flags(summary);
	sv_cause_suggest(cause, "kubectl sveltos %s %s", command, flags);
}

void sv_suggest_for_cluster(json_t *cause, const char *command, const struct sv_cluster *cluster)
{
	sv_auto_free char *word = sv_place_cluster_word(cluster);
	sv_cause_suggest(cause, "kubectl sveltos %s -c %s", command, word);
}

static char *namespace_flag(const char *namespace)
{
	sv_auto_free char *word = sv_shell_word(sv_or(namespace, ""));
	return sv_empty(namespace) ? sv_copy("") : sv_format(" -n %s", word);
}

void sv_suggest_kubectl(json_t *cause, const char *verb, struct sv_ref ref)
{
	/* `describe` prints the token of a service account's Secret. */
	if (sv_equal(verb, "describe") && sv_equal(ref.kind, "Secret"))
		verb = "events --for";
	sv_auto_free char *kind = sv_lower(ref.kind);
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *object =
		sv_format("%s%s%s/%s", kind, *group ? "." : "", group, ref.name);
	sv_auto_free char *word = sv_shell_word(object);
	sv_auto_free char *scope = namespace_flag(ref.namespace);
	sv_cause_suggest(cause, "kubectl %s %s%s", verb, word, scope);
}

void sv_suggest_controller_log(json_t *cause, const struct sv_fleet *fleet,
			       const struct sv_summary *summary)
{
	const struct sv_controller *controller = sv_install_controller_peek(
		&fleet->install, SV_ROLE_ADDONS, summary->cluster->shard);
	if (controller)
		sv_suggest_kubectl(cause, "logs --since=10m",
				   (struct sv_ref){"apps/v1", "Deployment", controller->namespace,
						   controller->name});
	else if (sv_cluster_summary_peek(summary->cluster, summary->profile))
		sv_suggest_kubectl(cause, "describe", sv_summary_ref(summary));
	else
		sv_suggest_kubectl(cause, "describe", sv_ref_of(summary->profile->object));
}

void sv_suggest_dependencies(json_t *cause, const struct sv_profile *profile)
{
	sv_auto_free char *scope = namespace_flag(profile->namespace);
	sv_cause_suggest(cause,
			 "kubectl get %s.config.projectsveltos.io%s -o "
			 "custom-columns=NAME:.metadata.name,DEPENDS-ON:.spec.dependsOn",
			 *profile->namespace ? "profiles" : "clusterprofiles", scope);
}
