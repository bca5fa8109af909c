#include "cli/invocation.h"

void cli_invocation_clear(struct cli_invocation *invocation)
{
	json_decref(invocation->flags);
	*invocation = (struct cli_invocation){0};
}

json_t *cli_request(const struct sv_command *command, const json_t *flags)
{
	json_t *request = json_pack("{s:s}", "command", command->name);
	for (const struct sv_flag *flag = sv_flags; flag->name; flag++) {
		sv_auto_free char *key = sv_flag_key(flag);
		if ((flag->commands & command->id) && !flag->for_printers)
			sv_json_copy_member(request, flags, key);
	}
	if (command->arguments)
		sv_json_copy_member(request, flags, "arguments");
	return request;
}
