#include "change/attempts.h"

#include "base/clock.h"

#define MAX_ATTEMPTS 8
#define PAUSE_MS 25

bool sv_retry_conflicts(bool (*attempt)(void *context, struct sv_error *err), void *context,
			struct sv_error *err)
{
	for (int64_t made = 1; !attempt(context, err); made++) {
		if (err->code != SV_CONFLICT)
			return false;
		if (made == MAX_ATTEMPTS)
			return sv_fail_within(err, "others wrote first, %d times", MAX_ATTEMPTS);
		sv_error_clear(err);
		sv_sleep_ms(made * PAUSE_MS, NULL);
	}
	return true;
}

json_t *sv_change_send(struct sv_api *api, struct sv_call call, struct sv_error *err)
{
	json_t *reply = sv_api_call(api, &call, 1) ? json_incref(call.reply) : NULL;
	enum sv_code code = call.error.code;
	if (code == SV_UNREACHABLE || code == SV_CANCELLED || code == SV_SERVER_ERROR)
		sv_error_wrap(&call.error, "the write may or may not have arrived");
	if (code)
		sv_error_copy(err, &call.error);
	sv_call_clear(&call);
	return reply;
}
