#include "template/go/secrecy.h"

#include <inttypes.h>
#include <math.h>

#include "doc/number.h"

/* The registry keeps several spellings of a value, for the whole run. */
#define REGISTER_WORK (64 * SV_GO_STEP)
#define REGISTER_WORK_PER_BYTE 8

static void register_text(struct sv_go *go, struct sv_slice text)
{
	sv_go_charge(go, REGISTER_WORK + text.length * REGISTER_WORK_PER_BYTE);
	sv_secrets_add(go->secrets, text.data, text.length);
}

void sv_secrecy_expose(struct sv_go *go, struct sv_value value)
{
	if (value.secrecy > go->secrecy_seen)
		go->secrecy_seen = value.secrecy;
	if (value.secrecy != SV_SECRET)
		return;
	char number[SV_NUMBER_TEXT_SIZE] = "";
	if (sv_value_is_integer(value))
		snprintf(number, sizeof(number), "%" PRId64, value.integer);
	else if (value.kind == SV_GO_FLOAT && isfinite(value.real))
		sv_number_format_general(number, value.real);
	register_text(go, value.kind == SV_GO_STRING ? value.text : sv_slice_of(number));
}

void sv_secrecy_expose_as(struct sv_go *go, struct sv_slice text, enum sv_secrecy secrecy)
{
	sv_secrecy_expose(
		go, (struct sv_value){.kind = SV_GO_STRING, .secrecy = secrecy, .text = text});
}

struct sv_value sv_secrecy_mark(struct sv_go *go, struct sv_value value, enum sv_secrecy secrecy)
{
	sv_go_enter(go);
	if (value.kind == SV_GO_LIST) {
		for (size_t i = 0; i < value.count; i++)
			value.items[i] = sv_secrecy_mark(go, value.items[i], secrecy);
	} else if (value.kind == SV_GO_MAP) {
		struct sv_entries entries = sv_map_entries(go, value);
		for (size_t i = 0; i < entries.count; i++)
			sv_map_set(go, value, entries.all[i].key,
				   sv_secrecy_mark(go, entries.all[i].value, secrecy));
	} else if (value.kind != SV_GO_BOOL && value.kind != SV_GO_NIL) {
		value.secrecy = secrecy;
	}
	sv_go_leave(go);
	return value;
}

static struct sv_slice take_line(struct sv_slice *rest)
{
	struct sv_slice line;
	sv_slice_cut(rest, "\n", &line);
	return sv_slice_from(line, sv_slice_span(line, " \t"));
}

void sv_secrecy_expose_changes(struct sv_go *go, struct sv_slice before, struct sv_slice after)
{
	struct sv_value known = sv_map_new(go, SV_GO_NIL);
	while (before.length)
		sv_map_set(go, known, take_line(&before), SV_NIL);
	while (after.length) {
		struct sv_slice line = take_line(&after);
		if (!sv_map_find(go, known, line))
			register_text(go, line);
	}
}
