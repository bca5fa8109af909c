#include "desired/decoy.h"

#include "desired/pass/pass.h"

#define WITHHELD "the rest of the message may quote a Secret; --show-secrets shows it"

static char *address_of(const struct sv_wanted *wanted)
{
	return sv_format("%p %p", (const void *)wanted->origin, (const void *)wanted->hashed);
}

/*
 * A key for the objects of one kind from one section. Unless `named`, it leaves out the namespace
 * and name, which a Secret may have shaped.
 */
static char *group_of(const struct sv_wanted *wanted, bool named)
{
	struct sv_ref ref = sv_ref_of(wanted->object);
	return sv_format("%zu\n%s\n%s\n%s\n%s", wanted->origin->position, wanted->key, ref.kind,
			 named ? ref.namespace : "", named ? ref.name : "");
}

/* Each group's indexes are in reverse, so that taking the next one is cheap. */
static json_t *index_unpaired(const struct sv_wanted_list *decoys, const bool *paired, bool named)
{
	json_t *groups = json_object();
	for (size_t i = decoys->count; i-- > 0;) {
		sv_auto_free char *group = group_of(&decoys->all[i], named);
		if (!paired[i])
			json_array_append_new(sv_json_ensure_array_peek(groups, group),
					      json_integer((json_int_t)i));
	}
	return groups;
}

/* Finds each object's counterpart in the decoy: by name first, and the rest by their order. */
static void pair_objects(const struct sv_desired *desired)
{
	struct sv_holdings *holdings = desired->holdings;
	const struct sv_wanted_list *decoys = &holdings->decoy->objects;
	sv_auto_free bool *paired = sv_alloc(decoys->count + 1, sizeof(bool));
	for (int named = 1; named >= 0; named--) {
		json_auto_t *groups = index_unpaired(decoys, paired, named);
		for (size_t i = 0; i < desired->objects.count; i++) {
			const struct sv_wanted *wanted = &desired->objects.all[i];
			sv_auto_free char *address = address_of(wanted);
			sv_auto_free char *group = group_of(wanted, named);
			json_t *left = sv_at(groups, group);
			size_t count = json_array_size(left);
			if (!count || sv_map_get_peek(&holdings->counterparts, address))
				continue;
			size_t index = (size_t)json_integer_value(json_array_get(left, count - 1));
			json_array_remove(left, count - 1);
			paired[index] = true;
			sv_map_put(&holdings->counterparts, address, &decoys->all[index]);
		}
	}
}

static struct sv_desired *render_decoy(const struct sv_desired *desired, enum sv_disguise style)
{
	sv_auto_pass pass = sv_pass_begin(desired->holdings->renderer, desired->summary);
	pass.target = &desired->holdings->target;
	pass.decoy_of = desired;
	pass.disguise = style;
	return sv_pass_render(&pass, desired->feature);
}

static const struct sv_desired *decoy_peek(const struct sv_desired *desired)
{
	struct sv_holdings *holdings = desired->holdings;
	if (holdings->decoy)
		return holdings->decoy;
	struct sv_desired *plain = render_decoy(desired, SV_DISGUISE_PLAIN);
	struct sv_desired *compound = plain->problem_count > desired->problem_count
					      ? render_decoy(desired, SV_DISGUISE_COMPOUND)
					      : NULL;
	bool better = compound && compound->problem_count < plain->problem_count;
	holdings->decoy = better ? compound : plain;
	sv_desired_free(better ? plain : compound);
	pair_objects(desired);
	return holdings->decoy;
}

const struct sv_wanted *sv_wanted_decoy_peek(const struct sv_desired *desired,
					     const struct sv_wanted *wanted)
{
	if (!wanted->origin->secret)
		return wanted;
	decoy_peek(desired);
	sv_auto_free char *address = address_of(wanted);
	return sv_map_get_peek(&desired->holdings->counterparts, address);
}

const json_t *sv_release_decoy_values_peek(const struct sv_desired *desired,
					   const struct sv_wanted_release *release)
{
	if (!release->given_secrets)
		return release->values;
	return decoy_peek(desired)->releases[release->origin->position]->values;
}

const struct sv_wanted_list *sv_release_decoy_hooks_peek(const struct sv_desired *desired,
							 const struct sv_wanted_release *release)
{
	if (!release->origin->secret || !desired->holdings->renderer->options.secrets)
		return &release->hooks;
	return &decoy_peek(desired)->releases[release->origin->position]->hooks;
}

/* The length of the whole clauses, each ending with ": ", that both texts start with. */
static size_t shared_clauses(const char *text, const char *other)
{
	size_t length = 0;
	for (size_t at = 0; text[at] && text[at] == other[at]; at++)
		if (at && text[at - 1] == ':' && text[at] == ' ')
			length = at + 1;
	return length;
}

static void mask_problem(struct sv_problem *problem, const struct sv_desired *decoy)
{
	struct sv_error *error = &problem->error;
	size_t length = 0;
	for (size_t i = 0; i < decoy->problem_count; i++) {
		const char *other = decoy->problems[i].error.text;
		if (sv_equal(error->text, other))
			return;
		size_t shared = shared_clauses(error->text, other);
		length = shared > length ? shared : length;
	}
	if (length > strlen(problem->subject))
		sv_error_set(error, error->code, "%.*s" WITHHELD, (int)length, error->text);
	else
		sv_error_set(error, error->code, "%s cannot be rendered; " WITHHELD,
			     problem->subject);
}

void sv_desired_mask_problems(struct sv_desired *desired)
{
	for (size_t i = 0; i < desired->problem_count; i++)
		if (desired->problems[i].subject)
			mask_problem(&desired->problems[i], decoy_peek(desired));
}
