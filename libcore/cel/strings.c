#include "cel/strings.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/regex.h"

/* PCRE2 bounds one match. Its time is charged, so that a loop of slow ones ends too. */
#define WORK_PER_MICROSECOND (2 * SV_GO_STEP)

struct sv_cel_value sv_cel_join_texts(const struct sv_cel_call *call)
{
	struct sv_slice left = call->operands[0].text, right = call->operands[1].text;
	char *both = sv_go_alloc(call->run->go, left.length + right.length + 1, 1);
	memcpy(both, left.data, left.length);
	memcpy(both + left.length, right.data, right.length);
	return (struct sv_cel_value){call->operands[0].kind,
				     .text = {both, left.length + right.length}};
}

struct sv_cel_value sv_cel_text_size(const struct sv_cel_call *call)
{
	struct sv_slice rest = call->operands[0].text;
	if (call->operands[0].kind == SV_CEL_BYTES)
		return sv_cel_int((int64_t)rest.length);
	int64_t count = 0;
	for (; rest.length; count++)
		sv_slice_take_rune(&rest);
	return sv_cel_int(count);
}

struct sv_cel_value sv_cel_has_part(const struct sv_cel_call *call)
{
	struct sv_slice text = call->operands[0].text, part = call->operands[1].text;
	if (sv_slice_is(call->name, "startsWith"))
		return sv_cel_bool(sv_slice_starts(text, part));
	if (sv_slice_is(call->name, "endsWith"))
		return sv_cel_bool(sv_slice_ends(text, part));
	return sv_cel_bool(sv_slice_find(text, part) != SV_NOWHERE);
}

struct sv_cel_value sv_cel_matches(const struct sv_cel_call *call)
{
	struct sv_go *go = call->run->go;
	struct sv_slice text = call->operands[0].text;
	struct sv_slice pattern = sv_go_copy(go, call->operands[1].text);
	if (strlen(pattern.data) < pattern.length)
		sv_go_raise(go, SV_UNSUPPORTED,
			    "a pattern with a NUL in it cannot be matched here");
	int64_t began = sv_cpu_microseconds();
	struct sv_regex *regex = sv_regex_compile(pattern.data, &go->cause);
	bool matched = false;
	bool answered =
		regex && sv_regex_match(regex, text.data, text.length, &matched, &go->cause);
	sv_regex_free(regex);
	sv_go_charge(go, (size_t)(sv_cpu_microseconds() - began) * WORK_PER_MICROSECOND);
	/* The cause quotes the pattern, which may be a variable's value. */
	if (!answered && go->cause.code != SV_INVALID)
		sv_go_raise(go, SV_LIMIT, "matches() takes too much work; simplify the pattern");
	return answered ? sv_cel_bool(matched) : sv_cel_error("matches() has an invalid pattern");
}
