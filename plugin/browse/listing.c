#include "browse/listing.h"

#include <strings.h>

#include "doc/object.h"
#include "print/report.h"

static const char *const level_keys[BROWSE_LEVEL_COUNT] = {"cluster", "profile", "object"};

struct builder {
	struct browse_listing listing;
	const json_t *scope;
	json_t *index; /* a row's key gives its position */
};

bool browse_is_karmadas(const json_t *entry)
{
	return sv_equal(sv_text_at(entry, "clusterType"), "Karmada");
}

/*
 * An entry about the management cluster has a cluster name but no type; give "" for it. On Karmada
 * the propagation policy stands where a profile would, spelt as `diff` does.
 */
static char *place_of(const json_t *entry, const char *key)
{
	struct sv_ref policy = sv_ref_from_json(sv_at(entry, "owner"));
	if (sv_equal(key, "profile") && browse_is_karmadas(entry) && *policy.name)
		return sv_format("%s/%s%s%s", policy.kind, policy.namespace,
				 *policy.namespace ? "/" : "", policy.name);
	bool managed = sv_at(entry, "clusterType");
	return sv_copy(sv_equal(key, "cluster") && !managed ? "" : sv_text_at(entry, key));
}

char *browse_name(const json_t *lead, enum browse_level level)
{
	sv_auto_free char *place = place_of(lead, level_keys[level]);
	if (level == BROWSE_BY_CLUSTER)
		return sv_copy(sv_or(place, "(management)"));
	if (level == BROWSE_BY_PROFILE)
		return sv_copy(
			sv_or(place, browse_is_karmadas(lead) ? "(no policy)" : "(no profile)"));
	/* So a binding shares its row with what the other reports say of its copy. */
	if (sv_at(lead, "template"))
		return sv_ref_describe(sv_ref_from_json(sv_at(lead, "template")));
	return cli_object_name(lead);
}

static char *row_key(const json_t *entry, enum browse_level level)
{
	sv_auto_free char *name = browse_name(entry, level);
	return sv_format("%s\1%s", name,
			 level == BROWSE_BY_CLUSTER ? sv_text_at(entry, "clusterType") : "");
}

/* A gap or note that names no cluster or profile is about all of them. */
static bool in_scope(const struct builder *builder, const json_t *entry, bool is_item)
{
	static const struct {
		const char *key;
		enum browse_level from;
	} bounds[] = {
		{"cluster", BROWSE_BY_PROFILE},
		{"clusterType", BROWSE_BY_PROFILE},
		{"profile", BROWSE_BY_OBJECT},
	};
	for (size_t i = 0; i < SV_COUNT(bounds) && bounds[i].from <= builder->listing.level; i++) {
		sv_auto_free char *value = place_of(entry, bounds[i].key);
		sv_auto_free char *bound = place_of(builder->scope, bounds[i].key);
		if ((is_item || *value) && !sv_equal(value, bound))
			return false;
	}
	return true;
}

static struct browse_row *row_for(struct builder *builder, json_t *entry)
{
	struct browse_listing *listing = &builder->listing;
	sv_auto_free char *key = row_key(entry, listing->level);
	const json_t *position = sv_at(builder->index, key);
	if (position)
		return &listing->rows[json_integer_value(position)];
	json_object_set_new(builder->index, key, json_integer((json_int_t)listing->count));
	struct browse_row *row = SV_APPEND(listing->rows, listing->count);
	row->key = sv_copy(key);
	row->lead = json_incref(entry);
	return row;
}

static void add_part(struct builder *builder, enum browse_topic topic, const json_t *report,
		     const char *part)
{
	bool is_item = sv_equal(part, "items");
	sv_json_each(entry, sv_at(report, part)) {
		if (!in_scope(builder, entry, is_item))
			continue;
		sv_auto_free char *place = place_of(entry, level_keys[builder->listing.level]);
		bool has_row = is_item || *place;
		struct browse_row *row =
			has_row ? row_for(builder, entry) : &builder->listing.shared;
		if (!row->parts[topic])
			row->parts[topic] = json_pack("{s:[], s:[]}", "items", "gaps");
		json_array_append(sv_json_ensure_array_peek(row->parts[topic], part), entry);
	}
}

static void clear_row(struct browse_row *row)
{
	free(row->key);
	json_decref(row->lead);
	for (size_t topic = 0; topic < BROWSE_TOPIC_COUNT; topic++)
		json_decref(row->parts[topic]);
}

static bool matches(const struct browse_row *row, const char *filter)
{
	if (strcasestr(row->key, filter))
		return true;
	for (size_t topic = 0; topic < BROWSE_TOPIC_COUNT; topic++) {
		sv_json_each(item, sv_at(row->parts[topic], "items"))
			if (strcasecmp(cli_verdict_peek(item), filter) == 0)
				return true;
	}
	return false;
}

static int by_key(const void *left, const void *right)
{
	return strcmp(((const struct browse_row *)left)->key,
		      ((const struct browse_row *)right)->key);
}

struct browse_listing browse_list(const struct browse_feed *feeds, enum browse_level level,
				  const json_t *scope, const char *filter)
{
	json_auto_t *index = json_object();
	struct builder builder = {{.level = level}, scope, index};
	enum browse_topic first = level == BROWSE_BY_CLUSTER ? BROWSE_CLUSTERS : BROWSE_HEALTH;
	enum browse_topic last = level == BROWSE_BY_OBJECT ? BROWSE_DIFF : BROWSE_STALE;
	for (enum browse_topic topic = first; topic <= last; topic++) {
		add_part(&builder, topic, feeds[topic].report, "items");
		add_part(&builder, topic, feeds[topic].report, "gaps");
		add_part(&builder, topic, feeds[topic].report, "notes");
	}
	struct browse_listing listing = builder.listing;
	listing.count = 0;
	for (size_t i = 0; i < builder.listing.count; i++) {
		if (matches(&listing.rows[i], filter))
			listing.rows[listing.count++] = listing.rows[i];
		else
			clear_row(&listing.rows[i]);
	}
	if (listing.count)
		qsort(listing.rows, listing.count, sizeof(*listing.rows), by_key);
	return listing;
}

void browse_listing_clear(struct browse_listing *listing)
{
	for (size_t i = 0; i < listing->count; i++)
		clear_row(&listing->rows[i]);
	clear_row(&listing->shared);
	free(listing->rows);
	*listing = (struct browse_listing){0};
}

static void name_object(json_t *flags, const json_t *object)
{
	sv_auto_free char *word =
		sv_format("%s/%s", sv_text_at(object, "kind"), sv_text_at(object, "name"));
	sv_json_add_unique(sv_json_ensure_array_peek(flags, "arguments"), word);
}

static void name_alone(json_t *flags, const json_t *object)
{
	name_object(flags, object);
	sv_json_set_text(flags, "namespace", sv_text_at(object, "namespace"));
}

/* -p refuses a profile that is gone, so what one left behind has to be named. */
static bool narrow_within_cluster(json_t *flags, const struct cli_command *command,
				  const struct browse_row *row, enum browse_level level)
{
	const char *profile = browse_is_karmadas(row->lead) ? "" : sv_text_at(row->lead, "profile");
	bool is_binding = json_array_size(sv_at(row->parts[BROWSE_HEALTH], "items")) > 0 &&
			  !browse_is_karmadas(row->lead);
	bool lives =
		*profile && (is_binding || row->parts[BROWSE_DRIFT] || row->parts[BROWSE_DIFF]);
	if (lives)
		json_object_set_new(flags, "profile", json_pack("[s]", profile));
	if (!command->spec->arguments)
		return lives;
	if (level == BROWSE_BY_OBJECT && !is_binding) {
		name_alone(flags,
			   sv_at(row->lead, sv_at(row->lead, "template") ? "template" : "object"));
	} else if (command->spec->id == SV_DIFF && browse_is_karmadas(row->lead) &&
		   row->parts[BROWSE_HEALTH] && sv_at(row->lead, "owner")) {
		name_alone(flags, sv_at(row->lead, "owner"));
	} else if (!lives && command->spec->id == SV_PRUNE) {
		sv_json_each(item, sv_at(row->parts[BROWSE_STALE], "items"))
			if (sv_true_at(item, "prunable"))
				name_object(flags, sv_at(item, "object"));
	}
	return lives || sv_at(flags, "arguments");
}

json_t *browse_narrow(const json_t *flags, const struct cli_command *command,
		      const struct browse_row *row, enum browse_level level)
{
	json_auto_t *narrowed = json_deep_copy(flags);
	sv_auto_free char *cluster = place_of(row->lead, "cluster");
	if (*cluster)
		json_object_set_new(
			narrowed, "managedCluster",
			json_pack("[s++]", sv_text_at(row->lead, "clusterType"), "/", cluster));
	bool narrow = level == BROWSE_BY_CLUSTER
			      ? *cluster
			      : narrow_within_cluster(narrowed, command, row, level);
	return narrow ? json_incref(narrowed) : NULL;
}
