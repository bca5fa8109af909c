#include "cli/invocation.h"

#include "cli/flags.h"

void cli_invocation_clear(struct cli_invocation *invocation)
{
	json_decref(invocation->flags);
	*invocation = (struct cli_invocation){0};
}

json_t *cli_request(const struct cli_command *command, const char *name, const json_t *flags)
{
	json_t *request = json_pack("{s:s}", "command", name);
	sv_auto_flags taken = cli_flags_of(command);
	for (size_t i = 0; i < taken.count; i++) {
		sv_auto_free char *key = cli_flag_key(taken.all[i].flag);
		if (!taken.all[i].flag->local && sv_at(flags, key))
			json_object_set_new(request, key, json_deep_copy(sv_at(flags, key)));
	}
	if (cli_arguments_usage_peek(command) && sv_at(flags, "arguments"))
		json_object_set_new(request, "arguments",
				    json_deep_copy(sv_at(flags, "arguments")));
	return request;
}
