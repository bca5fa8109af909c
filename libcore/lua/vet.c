#include "lua/vet.h"

#include "base/text.h"
#include "lua/tokens.h"

static bool is(const struct sv_lua_token *token, const char *text)
{
	return sv_slice_equal(token->text, sv_slice_of(text));
}

static bool has_token(const struct sv_lua_tokens *tokens, const char *text)
{
	for (size_t i = 0; i < tokens->count; i++)
		if (is(&tokens->all[i], text))
			return true;
	return false;
}

static bool branches(const struct sv_lua_token *token)
{
	for (const char *const *word = SV_WORDS("if", "while", "for", "repeat", "and", "or"); *word;
	     word++)
		if (is(token, *word))
			return true;
	return false;
}

/* Whether the first branch, past which another object may take another way, comes after `name`. */
static bool runs_straight_to(const struct sv_lua_tokens *tokens, const char *name)
{
	for (size_t i = 0; i < tokens->count && !is(&tokens->all[i], name); i++)
		if (branches(&tokens->all[i]))
			return false;
	return true;
}

static bool may_assign(const struct sv_lua_tokens *tokens, const char *name)
{
	for (size_t i = 0; i + 1 < tokens->count; i++) {
		const struct sv_lua_token *token = &tokens->all[i];
		if (is(token, name) && (is(token + 1, "=") || is(token + 1, ",")))
			return true;
	}
	return false;
}

/* Whether every object meets this failure, of a global that is not set, as after a typo. */
static bool names_undefined(const struct sv_lua_tokens *tokens, const struct sv_lua_clues *clues,
			    const char *failure)
{
	sv_json_each_member(name, present, clues->undefined) {
		sv_auto_free char *quoted = sv_format("'%s' (a nil value)", name);
		if (sv_contains(failure, quoted) && runs_straight_to(tokens, name) &&
		    !may_assign(tokens, name))
			return true;
	}
	return false;
}

/* A script may well give a wrong result only while its object is not ready. */
static bool has_one_result(const struct sv_lua_tokens *tokens)
{
	return runs_straight_to(tokens, "") ||
	       !(has_token(tokens, "{") || has_token(tokens, "decode"));
}

/* Go's decoder ignores the case of a key. The result may also be decoded from a text. */
static bool may_set_healthy(const struct sv_lua_tokens *tokens)
{
	for (size_t i = 0; i + 1 < tokens->count; i++) {
		const struct sv_lua_token *token = &tokens->all[i];
		sv_auto_free char *text = sv_copy_bytes(token->text.data, token->text.length);
		sv_auto_free char *word = sv_lower(text);
		if (token->type == SV_LUA_NAME ? sv_equal(word, "healthy")
					       : sv_contains(word, "healthy") && is(token + 1, "]"))
			return true;
	}
	return has_token(tokens, "decode") || has_token(tokens, "fromYAML") ||
	       has_token(tokens, "rawset");
}

/* An object that has just been created, and has nothing in it. */
static json_t *blank_object(const char *kind)
{
	return json_pack("{so s{ss ss s{} s{}} s{} s{}}", "kind", sv_json_string(kind), "metadata",
			 "name", "blank", "namespace", "blank", "labels", "annotations", "spec",
			 "status");
}

bool sv_lua_vet_check(const struct sv_lua_script *script, const char *kind, struct sv_error *err)
{
	if (sv_empty(script->text))
		return true;
	json_auto_t *sample = *kind ? blank_object(kind) : NULL;
	json_auto_t *undefined = json_object();
	struct sv_lua_clues clues = {undefined};
	sv_auto_error failure = {0};
	bool failed = !sv_lua_try_check(script, sample, &clues, &failure) &&
		      failure.code == SV_RENDER_FAILED;
	/* A check without a kind gets no object, so that was the very run that Sveltos makes. */
	if (failed && (!sample || !clues.called))
		return sv_fail_from(err, &failure);
	if (!clues.called)
		return true;
	sv_auto(sv_lua_tokens_clear) struct sv_lua_tokens tokens = sv_lua_tokens_read(script->text);
	if (failed && (clues.returned ? has_one_result(&tokens)
				      : names_undefined(&tokens, &clues, failure.text)))
		return sv_fail_from(err, &failure);
	if (!has_token(&tokens, "return"))
		return sv_fail(err, SV_RENDER_FAILED,
			       "%s: evaluate returns nothing; return {healthy = ...}",
			       script->name);
	return may_set_healthy(&tokens) ||
	       sv_fail(err, SV_RENDER_FAILED,
		       "%s: evaluate never sets healthy, so nothing passes; return {healthy = ...}",
		       script->name);
}

bool sv_lua_vet_delete_check(const struct sv_lua_script *script, struct sv_error *err)
{
	json_auto_t *undefined = json_object();
	struct sv_lua_clues clues = {undefined};
	sv_auto_error failure = {0};
	return sv_empty(script->text) || sv_lua_try_check(script, NULL, &clues, &failure) ||
	       clues.called || sv_fail_from(err, &failure);
}
