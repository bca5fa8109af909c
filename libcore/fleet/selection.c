#include "fleet/selection.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/selector.h"
#include "fleet/kind_names.h"

#define MAX_SHARDS 100000

/* Splits at "/". The result is empty when a part is. */
static json_t *split_parts(const char *text)
{
	json_t *parts = sv_json_split(text, '/');
	sv_auto_free char *rejoined = sv_json_join(parts, "/");
	if (!sv_equal(rejoined, text))
		json_array_clear(parts);
	return parts;
}

static const char *part_from_end(const json_t *parts, size_t distance)
{
	size_t count = json_array_size(parts);
	return distance < count ? json_string_value(json_array_get(parts, count - 1 - distance))
				: NULL;
}

static void fill(struct sv_pattern *pattern, const char *text, const char *kind,
		 const char *namespace, const char *name)
{
	pattern->text = sv_copy(text);
	pattern->kind = sv_copy(kind);
	pattern->namespace = sv_copy(namespace);
	pattern->name = sv_copy(name);
}

static const char *cluster_type_named(const char *word)
{
	sv_auto_free char *lower = sv_lower(word);
	if (sv_one_of(lower, "sveltos", "sveltoscluster"))
		return "Sveltos";
	if (sv_one_of(lower, "capi", "cluster"))
		return "Capi";
	return sv_equal(lower, "karmada") ? "Karmada" : NULL;
}

bool sv_pattern_parse_cluster(struct sv_pattern *pattern, const char *text, struct sv_error *err)
{
	json_auto_t *parts = split_parts(text);
	size_t count = json_array_size(parts);
	const char *type = count == 3 ? cluster_type_named(part_from_end(parts, 2)) : NULL;
	if (count == 0 || count > 3 || (count == 3 && !type))
		return sv_fail(err, SV_INVALID,
			       "\"%s\" does not name a cluster; write NAME, NAMESPACE/NAME, "
			       "Karmada/NAME or TYPE/NAMESPACE/NAME, where TYPE is sveltos or capi",
			       text);
	/* No namespace has a capital, so this cannot mean a cluster of Sveltos. */
	if (count == 2 && sv_equal(part_from_end(parts, 1), "Karmada"))
		fill(pattern, text, "Karmada", NULL, part_from_end(parts, 0));
	else
		fill(pattern, text, type, part_from_end(parts, 1), part_from_end(parts, 0));
	return true;
}

static const char *profile_kind_named(const char *word)
{
	if (sv_kind_is_named(word, "", "ClusterProfile"))
		return "ClusterProfile";
	return sv_kind_is_named(word, "", "Profile") ? "Profile" : NULL;
}

static bool parse_profile(struct sv_pattern *pattern, const char *text, struct sv_error *err)
{
	json_auto_t *parts = split_parts(text);
	size_t count = json_array_size(parts);
	const char *kind = count > 1 ? profile_kind_named(part_from_end(parts, count - 1)) : NULL;
	if (count == 0 || count > 3 || (count == 3 && !sv_equal(kind, "Profile")))
		return sv_fail(err, SV_INVALID,
			       "\"%s\" does not name a profile; write NAME, ClusterProfile/NAME, "
			       "NAMESPACE/NAME or Profile/NAMESPACE/NAME",
			       text);
	fill(pattern, text, kind, count == 2 && kind ? NULL : part_from_end(parts, 1),
	     part_from_end(parts, 0));
	return true;
}

static bool parse_object(struct sv_pattern *pattern, const char *text, struct sv_error *err)
{
	const char *slash = strchr(text, '/');
	if (!*text || slash == text || (slash && (!slash[1] || strchr(slash + 1, '/'))))
		return sv_fail(err, SV_INVALID,
			       "\"%s\" does not name an object; write KIND/NAME, such as "
			       "deployment/web, and give the namespace with -n",
			       text);
	sv_auto_free char *kind = slash ? sv_copy_bytes(text, (size_t)(slash - text)) : NULL;
	fill(pattern, text, kind, NULL, slash ? slash + 1 : text);
	return true;
}

static bool parse_kind(struct sv_pattern *pattern, const char *text, struct sv_error *err)
{
	fill(pattern, text, text, NULL, NULL);
	return *text || sv_fail(err, SV_INVALID, "--kind is empty; name one, such as Deployment");
}

static bool parse_all(struct sv_patterns *patterns, const json_t *texts,
		      bool (*parse)(struct sv_pattern *, const char *, struct sv_error *),
		      struct sv_error *err)
{
	sv_json_each(text, texts)
		if (!parse(SV_APPEND(patterns->all, patterns->count), sv_json_text_peek(text), err))
			return false;
	return true;
}

static bool parse_shard(struct sv_selection *selection, const char *text, struct sv_error *err)
{
	char *end = NULL;
	selection->shard = strtoul(text, &end, 10);
	if (end != text && *end == '/')
		selection->shard_count = strtoul(end + 1, &end, 10);
	if (*end || selection->shard >= selection->shard_count ||
	    selection->shard_count > MAX_SHARDS)
		return sv_fail(err, SV_INVALID,
			       "--shard \"%s\": write I/N, with I from 0 to N-1, such as 0/4",
			       text);
	return true;
}

static bool parse_labels(struct sv_selection *selection, const char *text, struct sv_error *err)
{
	selection->label_text = sv_copy(text);
	selection->labels = sv_selector_parse(text, err);
	if (!selection->labels)
		return sv_fail_within(err, "-l \"%s\"", text);
	/* An unset shell variable must not widen a prune to the whole fleet. */
	if (sv_selector_is_empty(selection->labels))
		return sv_fail(err, SV_INVALID, "-l is empty; leave it out to select all clusters");
	return true;
}

static bool parse_namespace(struct sv_selection *selection, const char *text, struct sv_error *err)
{
	if (!*text)
		return sv_fail(err, SV_INVALID,
			       "-n is empty; leave it out to select all namespaces");
	selection->namespace = sv_copy(text);
	return true;
}

struct sv_selection *sv_selection_new(const struct sv_options *options, struct sv_error *err)
{
	struct sv_selection *selection = sv_alloc(1, sizeof(*selection));
	selection->seeks_matches = options->wait;
	const char *labels = options->selector;
	const char *shard = options->shard;
	const char *namespace = options->all_namespaces ? NULL : options->namespace;
	bool objects = options->command && (options->command->id & SV_TAKE_OBJECTS);
	if (parse_all(&selection->clusters, options->managed_cluster, sv_pattern_parse_cluster,
		      err) &&
	    parse_all(&selection->profiles, options->profile, parse_profile, err) &&
	    parse_all(&selection->kinds, options->kind, parse_kind, err) &&
	    (!objects || parse_all(&selection->objects, options->arguments, parse_object, err)) &&
	    (!labels || parse_labels(selection, labels, err)) &&
	    (!shard || parse_shard(selection, shard, err)) &&
	    (!namespace || parse_namespace(selection, namespace, err)))
		return selection;
	sv_selection_free(selection);
	return NULL;
}

void sv_pattern_clear(struct sv_pattern *pattern)
{
	free(pattern->text);
	free(pattern->kind);
	free(pattern->namespace);
	free(pattern->name);
}

static void patterns_clear(struct sv_patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		sv_pattern_clear(&patterns->all[i]);
	free(patterns->all);
}

void sv_selection_free(struct sv_selection *selection)
{
	if (!selection)
		return;
	patterns_clear(&selection->clusters);
	patterns_clear(&selection->profiles);
	patterns_clear(&selection->objects);
	patterns_clear(&selection->kinds);
	sv_selector_free(selection->labels);
	free(selection->label_text);
	free(selection->namespace);
	free(selection);
}

bool sv_pattern_matches(const struct sv_pattern *pattern, const char *kind, const char *namespace,
			const char *name)
{
	/* Karmada's members have no namespace, and answer to karmada/NAME. */
	if (sv_equal(kind, "Karmada"))
	namespace = "karmada";
	return sv_equal(pattern->name, name) &&
	       (!pattern->namespace || sv_equal(pattern->namespace, namespace)) &&
	       (!pattern->kind || sv_equal(pattern->kind, kind));
}

static bool any_matches(struct sv_patterns *patterns, const char *kind, const char *namespace,
			const char *name)
{
	bool selected = patterns->count == 0;
	for (size_t i = 0; i < patterns->count; i++) {
		if (sv_pattern_matches(&patterns->all[i], kind, namespace, name)) {
			patterns->all[i].matched = true;
			selected = true;
		}
	}
	return selected;
}

bool sv_selects_shard(const struct sv_selection *selection, const char *key)
{
	if (!selection->shard_count)
		return true;
	unsigned char digest[SV_SHA256_BYTES];
	sv_sha256(key, strlen(key), digest);
	unsigned long number = 0;
	for (size_t i = 0; i < 4; i++)
		number = number << 8 | digest[i];
	return number % selection->shard_count == selection->shard;
}

bool sv_selects_cluster(struct sv_selection *selection, const char *type, const char *namespace,
			const char *name, const json_t *labels)
{
	if (!any_matches(&selection->clusters, type, namespace, name) ||
	    (selection->labels && !sv_selector_matches(selection->labels, labels)))
		return false;
	selection->any_cluster_matched = true;
	sv_auto_free char *key = sv_format("%s/%s/%s", type, sv_or(namespace, ""), name);
	/* On Karmada, some commands deal out members and others bindings. */
	return sv_equal(type, "Karmada") || sv_selects_shard(selection, key);
}

bool sv_selects_profile(struct sv_selection *selection, const char *kind, const char *namespace,
			const char *name)
{
	return any_matches(&selection->profiles, kind, namespace, name);
}

static bool names_object(const struct sv_pattern *pattern, struct sv_ref ref)
{
	return sv_equal(pattern->name, ref.name) &&
	       (!pattern->kind || sv_kind_is_named(pattern->kind, ref.api_version, ref.kind));
}

bool sv_selects_object(struct sv_selection *selection, struct sv_ref ref)
{
	bool in_namespace =
		!selection->namespace || sv_equal(selection->namespace, ref.namespace) ||
		(sv_equal(ref.kind, "Namespace") && sv_equal(selection->namespace, ref.name));
	if (in_namespace && selection->namespace)
		selection->namespace_matched = true;
	if (!selection->objects.count)
		return in_namespace;
	/* As with kubectl, -n does not get in the way of a cluster-scoped object that is named. */
	if (!in_namespace && !sv_empty(ref.namespace))
		return false;
	bool selected = false;
	for (size_t i = 0; i < selection->objects.count; i++) {
		if (names_object(&selection->objects.all[i], ref)) {
			selection->objects.all[i].matched = true;
			selected = true;
		}
	}
	return selected;
}

bool sv_selects_kind(struct sv_selection *selection, const char *api_version, const char *kind)
{
	for (size_t i = 0; i < selection->objects.count; i++) {
		struct sv_pattern *object = &selection->objects.all[i];
		if (object->kind && sv_kind_is_named(object->kind, api_version, kind))
			object->kind_exists = true;
	}
	bool selected = selection->kinds.count == 0;
	for (size_t i = 0; i < selection->kinds.count; i++) {
		if (sv_kind_is_named(selection->kinds.all[i].kind, api_version, kind)) {
			selection->kinds.all[i].matched = true;
			selected = true;
		}
	}
	return selected;
}

const struct sv_pattern *sv_patterns_unmatched_peek(const struct sv_patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (!patterns->all[i].matched)
			return &patterns->all[i];
	return NULL;
}

static void patterns_reset(struct sv_patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		patterns->all[i].matched = false;
}

void sv_selection_reset(struct sv_selection *selection)
{
	patterns_reset(&selection->clusters);
	patterns_reset(&selection->profiles);
	patterns_reset(&selection->objects);
	patterns_reset(&selection->kinds);
	selection->namespace_matched = false;
	selection->any_cluster_matched = false;
}
