/*
 * Cuts a JSON List into its items as the bytes arrive, without parsing them: a whole parsed list
 * takes fifteen times the memory of its text.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "doc/json.h"

#define SV_SPLITTER_ITEM_LIMIT ((size_t)32 << 20)

struct sv_splitter {
	void (*each)(void *context, const char *text, size_t length);
	void *context;

	struct sv_splitter_state {
		struct sv_buffer envelope; /* all but the items */
		struct sv_buffer item;
		size_t depth;
		enum {
			SV_SPLIT_ENVELOPE,
			SV_SPLIT_FIRST_ITEM,
			SV_SPLIT_NEXT_ITEM,
			SV_SPLIT_AFTER_ITEM,
			SV_SPLIT_ITEM,
		} place;
		bool in_string;
		bool escaped;
	} state;
};

/* Errors are SV_SERVER_ERROR or SV_LIMIT. */
bool sv_splitter_feed(struct sv_splitter *splitter, const char *bytes, size_t length,
		      struct sv_error *err);
/* The list without its items. NULL when the text was cut short or is no list. */
json_t *sv_splitter_finish(struct sv_splitter *splitter, struct sv_error *err);
/* Frees what it holds; it can then take another list. */
void sv_splitter_reset(struct sv_splitter *splitter);
