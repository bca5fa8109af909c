#include "fleet/health_rules.h"

#include <strings.h>

#include "base/text.h"
#include "lua/script.h"

const char *sv_rule_condition_name_peek(enum sv_rule_condition condition)
{
	return SV_WORDS("unhealthy", "progressing", "healthy")[condition];
}

/* The first with exactly this group, which may be NULL. */
static const struct sv_health_rule *find(const struct sv_health_rules *rules, const char *group,
					 const char *kind)
{
	for (size_t i = 0; i < rules->count; i++) {
		const struct sv_health_rule *rule = &rules->all[i];
		if ((group ? sv_equal(rule->group, group) : !rule->group) &&
		    strcasecmp(rule->kind, kind) == 0)
			return rule;
	}
	return NULL;
}

/* A misspelt kind or group would silently match nothing, so what cannot be one is refused. */
static bool read_kind(struct sv_health_rule *rule, const json_t *entry, struct sv_error *err)
{
	rule->kind = sv_trim(sv_text_at(entry, "kind"));
	if (!*rule->kind || rule->kind[strspn(rule->kind, SV_ALPHANUMERIC "-")])
		return sv_fail(err, SV_INVALID,
			       "give one kind, such as Certificate, with its group under group");
	if (sv_at(entry, "group") && sv_at(entry, "apiVersion"))
		return sv_fail(err, SV_INVALID, "give group or apiVersion, not both");
	sv_auto_free char *version = sv_trim(sv_text_at(entry, "apiVersion"));
	if (sv_at(entry, "apiVersion") && !strchr(version, '/') && !sv_equal(version, "v1"))
		return sv_fail(
			err, SV_INVALID,
			"apiVersion \"%s\" is not GROUP/VERSION; a group alone goes under group",
			version);
	if (sv_at(entry, "apiVersion"))
		rule->group = sv_group_of(version);
	else if (sv_at(entry, "group"))
		rule->group = sv_trim(sv_text_at(entry, "group"));
	if (rule->group && rule->group[strspn(rule->group, SV_LOWERCASE SV_DIGITS ".-")])
		return sv_fail(err, SV_INVALID,
			       "\"%s\" is no API group; write one such as cert-manager.io",
			       rule->group);
	return true;
}

static bool read_expression(struct sv_cel **compiled, const json_t *entry, const char *key,
			    struct sv_error *err)
{
	if (!sv_at(entry, key))
		return true;
	bool is_message = sv_equal(key, "message");
	*compiled = sv_cel_compile(sv_text_at(entry, key), SV_WORDS(SV_RULE_VARIABLES), err);
	if (!*compiled) {
		sv_error_set(err, SV_INVALID, "%s, which is CEL: %s%s", key, err->text,
			     is_message ? "; write a fixed text as \"'text'\"" : "");
		return false;
	}
	return (is_message ? sv_cel_may_be_string(*compiled) : sv_cel_may_be_bool(*compiled)) ||
	       sv_fail(err, SV_INVALID, "%s must give a %s", key, is_message ? "string" : "bool");
}

static bool read_judgement(struct sv_health_rule *rule, const json_t *entry, struct sv_error *err)
{
	bool has_cel = sv_at(entry, "message") != NULL;
	for (enum sv_rule_condition each = 0; each < SV_RULE_CONDITIONS; each++) {
		if (!read_expression(&rule->conditions[each], entry,
				     sv_rule_condition_name_peek(each), err))
			return false;
		has_cel |= rule->conditions[each] != NULL;
	}
	if (!*sv_text_at(entry, "script"))
		return (rule->conditions[SV_RULE_HEALTHY] ||
			sv_fail(err, SV_INVALID, "give healthy, in CEL, or script, in Lua")) &&
		       read_expression(&rule->message, entry, "message", err);
	if (has_cel)
		return sv_fail(err, SV_INVALID,
			       "a script decides alone; remove it, or the CEL beside it");
	rule->script = sv_copy(sv_text_at(entry, "script"));
	if (sv_lua_compile(&(struct sv_lua_script){"script", rule->script}, err))
		return true;
	err->code = SV_INVALID;
	return false;
}

static bool add_rule(void *context, const char *path __attribute__((unused)), const json_t *entry,
		     struct sv_error *err)
{
	struct sv_health_rules *rules = context;
	struct sv_health_rule *rule = SV_APPEND(rules->all, rules->count);
	if (!read_kind(rule, entry, err))
		return false;
	if (find(rules, rule->group, rule->kind) != rule)
		return sv_fail(err, SV_INVALID, "%s has a rule already; keep one", rule->kind);
	return read_judgement(rule, entry, err) || sv_fail_within(err, "%s", rule->kind);
}

bool sv_health_rules_load(struct sv_health_rules *rules, const struct sv_config *config,
			  struct sv_error *err)
{
	const struct sv_config_section section = {
		"health",
		SV_WORDS("kind", "group", "apiVersion", "healthy", "progressing", "unhealthy",
			 "message", "script"),
		"kind and group, and either script or healthy, progressing, unhealthy and message",
		add_rule};
	return sv_config_each(config, &section, rules, err);
}

void sv_health_rules_clear(struct sv_health_rules *rules)
{
	for (size_t i = 0; i < rules->count; i++) {
		struct sv_health_rule *rule = &rules->all[i];
		free(rule->group);
		free(rule->kind);
		free(rule->script);
		for (enum sv_rule_condition each = 0; each < SV_RULE_CONDITIONS; each++)
			sv_cel_free(rule->conditions[each]);
		sv_cel_free(rule->message);
	}
	free(rules->all);
}

const struct sv_health_rule *sv_health_rule_peek(const struct sv_health_rules *rules,
						 struct sv_ref ref)
{
	sv_auto_free char *group = rules->count ? sv_group_of(ref.api_version) : NULL;
	const struct sv_health_rule *rule = find(rules, group, ref.kind);
	return rule ? rule : find(rules, NULL, ref.kind);
}
