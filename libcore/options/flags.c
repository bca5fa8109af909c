#include "options/flags.h"

#include <ctype.h>
#include <limits.h>

#include "base/buffer.h"
#include "base/error.h"
#include "options/verdicts.h"

const struct sv_flag sv_flags[] = {
#define FLAG(kind, field, ...) {SECTION, SV_FLAG_##kind, __VA_ARGS__},
#define AGAIN FLAG
#define PLAIN(kind, ...) FLAG(kind, , __VA_ARGS__)
#include "options/flag_list.h"
	{0},
};

char *sv_flag_key(const struct sv_flag *flag)
{
	struct sv_buffer key = {0};
	for (const char *at = flag->name; *at; at++)
		sv_buffer_add_char(&key, (char)(*at == '-' ? toupper((unsigned char)*++at) : *at));
	return sv_buffer_take(&key);
}

json_t *sv_flag_choices(const struct sv_flag *flag, const struct sv_command *command)
{
	json_t *choices = json_array();
	for (const char *const *word = flag->choices; word && *word; word++)
		sv_json_add_unique(choices, *word);
	for (const struct sv_verdict_row *row = sv_verdicts; command && row->verdict; row++)
		if (flag->offer == SV_OFFER_VERDICTS && (row->commands & command->id) &&
		    row->weight != SV_HIDDEN)
			sv_json_add_unique(choices, row->name);
	for (enum sv_code code = SV_FIRST_REASON; code <= SV_LAST_REASON; code++)
		if (flag->offer == SV_OFFER_GAP_REASONS)
			sv_json_add_unique(choices, sv_code_reason_peek(code));
	return choices;
}
