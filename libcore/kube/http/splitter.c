#include "kube/http/splitter.h"

#include "base/text.h"
#include "doc/json_text.h"

/* How many brackets are open inside the array of items. */
#define ITEMS_DEPTH 2

static const bool structural[256] = {
	['"'] = true, ['{'] = true, ['}'] = true, ['['] = true, [']'] = true};

static bool is_space(char byte)
{
	return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static bool malformed(struct sv_error *err)
{
	return sv_fail(err, SV_SERVER_ERROR,
		       "the reply is not a whole JSON list; check for a proxy in between");
}

/* Steps back over `token` and the space after it. */
static bool step_back(const char *text, size_t *end, const char *token)
{
	size_t length = strlen(token);
	while (*end && is_space(text[*end - 1]))
		--*end;
	if (*end < length || memcmp(text + *end - length, token, length) != 0)
		return false;
	*end -= length;
	return true;
}

/* Whether the bracket that ends `text` opens the value of `quoted_key`. */
static bool opens(const struct sv_buffer *text, const char *quoted_key)
{
	size_t end = text->length - 1;
	return step_back(text->data, &end, ":") && step_back(text->data, &end, quoted_key) &&
	       (step_back(text->data, &end, ",") || step_back(text->data, &end, "{"));
}

/* The offset after the closing quote, or `length`. */
static size_t pass_string(struct sv_splitter_state *state, const char *bytes, size_t at,
			  size_t length)
{
	for (at += state->escaped, state->escaped = false; at < length;) {
		const char *quote = memchr(bytes + at, '"', length - at);
		size_t end = quote ? (size_t)(quote - bytes) : length, run = end;
		while (run > at && bytes[run - 1] == '\\')
			run--;
		bool escaped = (end - run) % 2;
		if (!quote) {
			state->escaped = escaped;
			break;
		}
		at = end + 1;
		if (!escaped) {
			state->in_string = false;
			return at;
		}
	}
	return length;
}

/* Skips through the next bracket that is not nested inside an item, and stores that bracket. */
static size_t pass_to_bracket(struct sv_splitter_state *state, const char *bytes, size_t length,
			      char *bracket)
{
	for (size_t at = 0; at < length;) {
		if (state->in_string) {
			at = pass_string(state, bytes, at, length);
			continue;
		}
		char byte = bytes[at++];
		if (!structural[(unsigned char)byte])
			continue;
		if (byte == '"') {
			state->in_string = true;
			continue;
		}
		bool opening = byte == '{' || byte == '[';
		size_t inside = opening ? ++state->depth : state->depth--;
		if (inside <= ITEMS_DEPTH + 1) {
			*bracket = byte;
			return at;
		}
	}
	return length;
}

static size_t take_text(struct sv_splitter *splitter, const char *bytes, size_t length)
{
	struct sv_splitter_state *state = &splitter->state;
	char bracket = '\0';
	size_t taken = pass_to_bracket(state, bytes, length, &bracket);
	if (state->place == SV_SPLIT_ENVELOPE) {
		sv_buffer_add_bytes(&state->envelope, bytes, taken);
		if (bracket == '[' && state->depth == ITEMS_DEPTH &&
		    opens(&state->envelope, "\"items\""))
			state->place = SV_SPLIT_FIRST_ITEM;
		return taken;
	}
	sv_buffer_add_bytes(&state->item, bytes, taken);
	if (state->depth == ITEMS_DEPTH) {
		splitter->each(splitter->context, state->item.data, state->item.length);
		sv_buffer_set_length(&state->item, 0);
		state->place = SV_SPLIT_AFTER_ITEM;
	}
	return taken;
}

static bool take_separator(struct sv_splitter_state *state, char byte)
{
	if (byte == '{' && state->place != SV_SPLIT_AFTER_ITEM) {
		sv_buffer_add_char(&state->item, byte);
		state->depth++;
		state->place = SV_SPLIT_ITEM;
	} else if (byte == ',' && state->place == SV_SPLIT_AFTER_ITEM) {
		state->place = SV_SPLIT_NEXT_ITEM;
	} else if (byte == ']' && state->place != SV_SPLIT_NEXT_ITEM) {
		sv_buffer_add_char(&state->envelope, byte);
		state->depth--;
		state->place = SV_SPLIT_ENVELOPE;
	} else {
		return is_space(byte);
	}
	return true;
}

bool sv_splitter_feed(struct sv_splitter *splitter, const char *bytes, size_t length,
		      struct sv_error *err)
{
	struct sv_splitter_state *state = &splitter->state;
	for (size_t at = 0; at < length;) {
		if (state->place == SV_SPLIT_ENVELOPE || state->place == SV_SPLIT_ITEM)
			at += take_text(splitter, bytes + at, length - at);
		else if (!take_separator(state, bytes[at++]))
			return malformed(err);
		if (state->item.length + state->envelope.length > SV_SPLITTER_ITEM_LIMIT)
			return sv_fail(err, SV_LIMIT,
				       "an object is larger than the limit of %zu MB",
				       SV_SPLITTER_ITEM_LIMIT >> 20);
	}
	return true;
}

json_t *sv_splitter_finish(struct sv_splitter *splitter, struct sv_error *err)
{
	const struct sv_buffer *text = &splitter->state.envelope;
	json_auto_t *list = sv_json_parse(sv_buffer_peek(text), text->length, err);
	const json_t *items = sv_at(list, "items");
	/* Go writes an empty list's items as null, or not at all. */
	bool whole = json_is_array(items) ? json_array_size(items) == 0
					  : (!items || json_is_null(items)) &&
						    sv_ends(sv_text_at(list, "kind"), "List");
	return whole || malformed(err) ? json_incref(list) : NULL;
}

void sv_splitter_reset(struct sv_splitter *splitter)
{
	sv_buffer_clear(&splitter->state.envelope);
	sv_buffer_clear(&splitter->state.item);
	splitter->state = (struct sv_splitter_state){0};
}
