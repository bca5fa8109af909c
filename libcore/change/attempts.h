/* Writes that hold only if the object is as it was read. */
#pragma once

#include "kube/api.h"

/* Runs `attempt`, which reads and then writes, again while it fails with SV_CONFLICT. */
bool sv_retry_conflicts(bool (*attempt)(void *context, struct sv_error *err), void *context,
			struct sv_error *err);

/* Makes one write and gives the reply. An error says when the write may have arrived anyway. */
json_t *sv_change_send(struct sv_api *api, struct sv_call call, struct sv_error *err);
