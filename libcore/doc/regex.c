#include "doc/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/buffer.h"
#include "base/text.h"
#include "doc/utf8.h"

/* Go matches in linear time; PCRE2 backtracks, so one search gets a budget of steps. */
#define BASE_STEPS 20000000
#define STEPS_PER_BYTE 100
#define MAX_STEPS 400000000
#define MAX_SPANS 4000000
#define MAX_HEAP_KIB (128 << 10)
#define MAX_REPEAT 1000

struct sv_regex {
	pcre2_code *code;
	size_t groups;
};

/* Rewrites Go's syntax where PCRE2 reads it differently, and refuses what Go lacks. */
struct translation {
	const char *at;
	struct sv_buffer out;
	bool in_class;
	const char *problem;
};

static void copy(struct translation *pattern, size_t length)
{
	sv_buffer_add_bytes(&pattern->out, pattern->at, length);
	pattern->at += length;
}

static void replace(struct translation *pattern, size_t length, const char *text)
{
	sv_buffer_add(&pattern->out, text);
	pattern->at += length;
}

static size_t length_through(const char *text, const char *end)
{
	const char *found = strstr(text, end);
	return found ? (size_t)(found - text) + strlen(end) : strlen(text);
}

/*
 * Go's \s lacks the vertical tab. In a class, \s and \S are rewritten to end in a range, so that a
 * following "-" stays literal.
 */
static void translate_escape(struct translation *pattern)
{
	const char *at = pattern->at;
	char name = at[1];
	bool is_octal = name == '0' || strspn(at + 1, "01234567") > 1;
	if (!name)
		pattern->problem = "trailing backslash at end of expression";
	else if (name == 'Q')
		copy(pattern, length_through(at, "\\E"));
	else if (name == 'v')
		replace(pattern, 2, "\\x0B");
	else if (name == 's')
		replace(pattern, 2, pattern->in_class ? " \\t\\n\\f-\\r" : "[ \\t\\n\\f\\r]");
	else if (name == 'S')
		replace(pattern, 2, pattern->in_class ? "\\S\\x0B-\\x0B" : "[\\S\\x0B]");
	else if (strchr("pPx", name) && at[2] == '{')
		copy(pattern, length_through(at, "}"));
	else if (strchr("dDwW", name) && pattern->in_class && at[2] == '-')
		replace(pattern, 3, (const char[]){'\\', name, '\\', '-', '\0'});
	else if (!strchr(SV_ALPHANUMERIC, name) || is_octal || strchr("afnrtxAbBzdDsSwWpP", name))
		copy(pattern, 2);
	else
		pattern->problem = "invalid escape sequence";
}

static void translate_group(struct translation *pattern)
{
	const char *at = pattern->at;
	if (at[1] == '*') {
		pattern->problem = "missing argument to repetition operator";
	} else if (at[1] == '?') {
		const char *after_flags = at + 2 + strspn(at + 2, "imsU-");
		bool named =
			sv_starts(at, "(?P<") || (at[2] == '<' && at[3] != '=' && at[3] != '!');
		if (!named && *after_flags != ':' && *after_flags != ')')
			pattern->problem = "invalid or unsupported Perl syntax";
	}
	copy(pattern, at[1] == '?' ? 2 : 1);
}

static void translate_repeat(struct translation *pattern, size_t length)
{
	copy(pattern, length);
	if (*pattern->at == '+')
		pattern->problem = "invalid nested repetition operator";
}

static void translate_brace(struct translation *pattern)
{
	const char *least = pattern->at + 1;
	const char *most = least + strspn(least, SV_DIGITS);
	most += most > least && *most == ',';
	const char *end = most + strspn(most, SV_DIGITS);
	if (end == least || *end != '}')
		replace(pattern, 1, "\\{");
	else if (strtol(least, NULL, 10) > MAX_REPEAT || strtol(most, NULL, 10) > MAX_REPEAT)
		pattern->problem = "invalid repeat count";
	else
		translate_repeat(pattern, (size_t)(end + 1 - pattern->at));
}

static void translate_in_class(struct translation *pattern)
{
	const char *at = pattern->at;
	size_t name = sv_starts(at, "[:") ? strspn(at + 2, "^" SV_LOWERCASE) : 0;
	pattern->in_class = *at != ']';
	copy(pattern, name && sv_starts(at + 2 + name, ":]") ? name + 4 : 1);
}

/* The length of an assertion that is repeated, as in a glob's "^*"; PCRE2 wants it in a group. */
static size_t repeated_assertion(const char *at)
{
	size_t length = *at == '^' || *at == '$';
	if (*at == '\\' && strspn(at + 1, "bBAz"))
		length = 2;
	return length && at[length] && strchr("*+?{", at[length]) ? length : 0;
}

static void translate_next(struct translation *pattern)
{
	char byte = *pattern->at;
	size_t assertion = pattern->in_class ? 0 : repeated_assertion(pattern->at);
	if (assertion) {
		sv_buffer_add(&pattern->out, "(?:");
		copy(pattern, assertion);
		sv_buffer_add(&pattern->out, ")");
	} else if (byte == '\\') {
		translate_escape(pattern);
	} else if (pattern->in_class) {
		translate_in_class(pattern);
	} else if (byte == '[') {
		pattern->in_class = true;
		copy(pattern, pattern->at[1] == '^' ? 2 : 1);
		copy(pattern, *pattern->at == ']');
	} else if (byte == '(') {
		translate_group(pattern);
	} else if (byte == '{') {
		translate_brace(pattern);
	} else if (strchr("*+?", byte)) {
		translate_repeat(pattern, 1);
	} else {
		copy(pattern, 1);
	}
}

static pcre2_code *compile(const struct sv_buffer *pattern, int *status)
{
	pcre2_compile_context *context = sv_need(pcre2_compile_context_create(NULL));
	pcre2_set_newline(context, PCRE2_NEWLINE_LF);
	/* Callouts count the steps: PCRE2's own limit starts afresh at each position. */
	uint32_t options = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_CIRCUMFLEX |
			   PCRE2_DUPNAMES | PCRE2_AUTO_CALLOUT;
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)sv_buffer_peek(pattern), pattern->length,
					 options, status, &(PCRE2_SIZE){0}, context);
	pcre2_compile_context_free(context);
	if (!code && *status == PCRE2_ERROR_HEAP_FAILED)
		sv_out_of_memory();
	return code;
}

struct sv_regex *sv_regex_compile(const char *pattern, struct sv_error *err)
{
	struct translation translation = {.at = pattern};
	while (*translation.at && !translation.problem)
		translate_next(&translation);
	int status = 0;
	pcre2_code *code = translation.problem ? NULL : compile(&translation.out, &status);
	sv_buffer_clear(&translation.out);
	if (!code) {
		PCRE2_UCHAR message[160] = "";
		pcre2_get_error_message(status, message, sizeof(message));
		sv_error_set(err, status == PCRE2_ERROR_PATTERN_TOO_LARGE ? SV_LIMIT : SV_INVALID,
			     "error parsing regexp: %s: `%s`",
			     sv_or(translation.problem, (const char *)message), pattern);
		return NULL;
	}
	uint32_t captures = 0;
	pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &captures);
	struct sv_regex *regex = sv_alloc(1, sizeof(*regex));
	*regex = (struct sv_regex){code, (size_t)captures + 1};
	return regex;
}

void sv_regex_free(struct sv_regex *regex)
{
	if (regex)
		pcre2_code_free(regex->code);
	free(regex);
}

size_t sv_regex_groups(const struct sv_regex *regex)
{
	return regex->groups;
}

int sv_regex_group_named(const struct sv_regex *regex, const char *name)
{
	PCRE2_SPTR first = NULL;
	PCRE2_SPTR last = NULL;
	if (pcre2_substring_nametable_scan(regex->code, (PCRE2_SPTR)name, &first, &last) < 0)
		return -1;
	return first[0] << 8 | first[1];
}

struct pcre_search {
	pcre2_match_data *data;
	pcre2_match_context *context;
	int64_t steps_left;
	size_t position;
};

static void end_search(struct pcre_search *search)
{
	pcre2_match_data_free(search->data);
	pcre2_match_context_free(search->context);
}

/* A repeat runs over many bytes between two callouts, so the distance counts too. */
static int count_step(pcre2_callout_block *block, void *data)
{
	struct pcre_search *search = data;
	size_t position = block->current_position;
	search->steps_left -=
		1 + (position > search->position ? (int64_t)(position - search->position) / 8 : 0);
	search->position = position;
	return search->steps_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static void begin_search(struct pcre_search *search, const struct sv_regex *regex, size_t length)
{
	search->data = sv_need(pcre2_match_data_create_from_pattern(regex->code, NULL));
	search->context = sv_need(pcre2_match_context_create(NULL));
	search->steps_left = BASE_STEPS + STEPS_PER_BYTE * (int64_t)length;
	if (search->steps_left > MAX_STEPS)
		search->steps_left = MAX_STEPS;
	pcre2_set_heap_limit(search->context, MAX_HEAP_KIB);
	pcre2_set_callout(search->context, count_step, search);
}

/* Go reads an invalid byte as one character. PCRE2 needs UTF-8, so each becomes ASCII SUB. */
static char *without_bad_bytes(const char *text, size_t length)
{
	char *clean = sv_copy_bytes(text, length);
	for (size_t at = 0, width = 0; at < length; at += width) {
		uint32_t rune = 0;
		width = sv_utf8_decode(text + at, length - at, &rune);
		if (width == 1 && rune == SV_UTF8_REPLACEMENT)
			clean[at] = '\x1A';
	}
	return clean;
}

bool sv_regex_find(const struct sv_regex *regex, const char *text, size_t length, size_t most,
		   struct sv_matches *matches, struct sv_error *err)
{
	sv_auto_free char *subject = without_bad_bytes(text, length);
	sv_auto(end_search) struct pcre_search search = {0};
	begin_search(&search, regex, length);
	*matches = (struct sv_matches){0};
	size_t span_count = 0;
	size_t previous_end = SV_REGEX_UNSET;
	for (size_t at = 0; at <= length && matches->count < most;) {
		int status = pcre2_match(regex->code, (PCRE2_SPTR)subject, length, at,
					 PCRE2_NO_UTF_CHECK, search.data, search.context);
		if (status == PCRE2_ERROR_NOMATCH)
			break;
		if (status == PCRE2_ERROR_NOMEMORY)
			sv_out_of_memory();
		if (status < 0) {
			sv_matches_clear(matches);
			return sv_fail(err, SV_LIMIT,
				       "a regular expression takes too much work on a text of %zu "
				       "bytes; simplify its nested or leading repetitions",
				       length);
		}
		if (span_count + regex->groups > MAX_SPANS) {
			sv_matches_clear(matches);
			return sv_fail(err, SV_LIMIT,
				       "a regular expression finds more than %d matches and groups",
				       MAX_SPANS);
		}
		const PCRE2_SIZE *found = pcre2_get_ovector_pointer(search.data);
		/* An empty match right after another one does not count. */
		if (found[1] != previous_end) {
			for (size_t group = 0; group < regex->groups; group++)
				*SV_APPEND(matches->spans, span_count) =
					(struct sv_span){found[group * 2], found[group * 2 + 1]};
			matches->count++;
		}
		previous_end = found[1];
		at = found[1] > at
			     ? found[1]
			     : at + sv_utf8_decode(subject + at, length + 1 - at, &(uint32_t){0});
	}
	return true;
}

bool sv_regex_match(const struct sv_regex *regex, const char *text, size_t length, bool *matched,
		    struct sv_error *err)
{
	sv_auto(sv_matches_clear) struct sv_matches matches = {0};
	bool finished = sv_regex_find(regex, text, length, 1, &matches, err);
	*matched = matches.count > 0;
	return finished;
}

void sv_matches_clear(struct sv_matches *matches)
{
	free(matches->spans);
	*matches = (struct sv_matches){0};
}
