#include "controller/freshness.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/managed_fields.h"

static void set_number(json_t *history, const char *key, json_int_t number)
{
	json_object_set_new(history, key, json_integer(number));
}

void sv_freshness_see_metadata(json_t *history, const json_t *summary)
{
	struct sv_writes writes = sv_object_writes(summary);
	set_number(history, "listed", sv_integer_at(summary, "metadata", "generation"));
	set_number(history, "specWritten",
		   writes.status && writes.spec > writes.status ? writes.spec : 0);
}

bool sv_freshness_is_unsettled(json_t *history, const json_t *summary, int64_t now,
			       bool controller_stopped)
{
	sv_auto_free char *text = sv_json_dump(sv_at(summary, "status"), SV_JSON_GO);
	sv_auto_free char *status = sv_sha256_hex(text, strlen(text));
	json_int_t generation = sv_integer_at(summary, "metadata", "generation");
	json_int_t listed = sv_integer_at(history, "listed");
	bool same_status = sv_equal(sv_text_at(history, "status"), status);

	/* managedFields' times are whole seconds, so prefer the order in which we saw changes. */
	if ((listed && listed != generation) ||
	    (same_status && sv_integer_at(history, "generation") != generation))
		set_number(history, "specSeen", now);
	else if (!same_status)
		set_number(history, "specSeen", 0);
	set_number(history, "generation", generation);
	sv_json_set_text(history, "status", status);

	json_int_t since = sv_integer_at(history, "specSeen");
	if (!since)
		since = sv_integer_at(history, "specWritten");
	return since && (controller_stopped || now - since < SV_SETTLE_SECONDS);
}
