/* semver, semverCompare and the methods of a version. */
#include <inttypes.h>

#include "template/functions/functions.h"
#include "template/go/semver.h"

enum {
	PRERELEASE = SV_SEMVER_NUMBERS,
	METADATA,
	ORIGINAL,
	STRING
};
static const struct sv_opaque_type VERSION;

static void write_version(struct sv_go_writer *out, const void *state)
{
	const struct sv_semver *version = state;
	for (size_t i = 0; i < SV_SEMVER_NUMBERS; i++)
		sv_write_format(out, "%s%" PRIu64, i ? "." : "", version->numbers[i]);
	if (version->prerelease.length)
		sv_write_format(out, "-%.*s", SV_SLICE_ARGS(version->prerelease));
	if (version->metadata.length)
		sv_write_format(out, "+%.*s", SV_SLICE_ARGS(version->metadata));
}

static struct sv_value value_of(struct sv_go *go, const struct sv_opaque_type *type,
				struct sv_semver version)
{
	struct sv_semver *state = sv_go_new(go, struct sv_semver);
	*state = version;
	return (struct sv_value){.kind = SV_GO_OPAQUE, .opaque = {type, state}};
}

static struct sv_value part(const struct sv_go_call *call)
{
	const struct sv_semver *version = call->self.opaque.state;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	switch (call->function->variant) {
	case PRERELEASE:
		return sv_string(version->prerelease);
	case METADATA:
		return sv_string(version->metadata);
	case ORIGINAL:
		return sv_string(version->original);
	case STRING:
		write_version(out, version);
		return sv_written(out);
	default:
		return (struct sv_value){
			.kind = SV_GO_UINT64,
			.integer = (int64_t)version->numbers[call->function->variant]};
	}
}

/* Reads the changed version back, which checks it and renews its original spelling. */
static struct sv_value respelled(struct sv_go *go, const struct sv_semver *changed)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	sv_write_text(out, changed->original.data[0] == 'v' ? "v" : "");
	write_version(out, changed);
	return value_of(go, &VERSION, sv_semver_parse(go, sv_go_writer_finish(out)));
}

static struct sv_value increment(const struct sv_go_call *call)
{
	struct sv_semver next = *(const struct sv_semver *)call->self.opaque.state;
	int position = call->function->variant;
	next.numbers[position] += position != SV_SEMVER_PATCH || !next.prerelease.length;
	while (++position < SV_SEMVER_NUMBERS)
		next.numbers[position] = 0;
	next.prerelease = next.metadata = sv_slice_of("");
	return respelled(call->go, &next);
}

static struct sv_value set_part(const struct sv_go_call *call)
{
	struct sv_semver next = *(const struct sv_semver *)call->self.opaque.state;
	*(call->function->variant == PRERELEASE ? &next.prerelease : &next.metadata) =
		call->args[0].text;
	return respelled(call->go, &next);
}

static struct sv_value compare(const struct sv_go_call *call)
{
	int order = sv_semver_compare(call->self.opaque.state, call->args[0].opaque.state);
	int accepted = call->function->variant;
	return accepted ? sv_bool(accepted & 1 << (order + 1)) : sv_int(order);
}

static const struct sv_function METHODS[] = {
	/* These have a pointer receiver in Go. */
	{"Original", "", part, SV_READS, ORIGINAL},
	{"Compare", "v", compare},
	{"Equal", "v", compare, SV_READS, SV_EQUAL},
	{"LessThan", "v", compare, SV_READS, SV_LESS},
	{"LessThanEqual", "v", compare, SV_READS, SV_LESS | SV_EQUAL},
	{"GreaterThan", "v", compare, SV_READS, SV_GREATER},
	{"GreaterThanEqual", "v", compare, SV_READS, SV_GREATER | SV_EQUAL},
#define POINTER_METHODS 7
	{"Major", "", part, SV_READS, SV_SEMVER_MAJOR},
	{"Minor", "", part, SV_READS, SV_SEMVER_MINOR},
	{"Patch", "", part, SV_READS, SV_SEMVER_PATCH},
	{"Prerelease", "", part, SV_READS, PRERELEASE},
	{"Metadata", "", part, SV_READS, METADATA},
	{"String", "", part, SV_READS, STRING, "Value"},
	{"IncMajor", "", increment, SV_READS, SV_SEMVER_MAJOR},
	{"IncMinor", "", increment, SV_READS, SV_SEMVER_MINOR},
	{"IncPatch", "", increment, SV_READS, SV_SEMVER_PATCH},
	{"SetPrerelease", "s", set_part, SV_READS, PRERELEASE},
	{"SetMetadata", "s", set_part, SV_READS, METADATA},
	{0},
};

static bool are_same(const void *left, const void *right)
{
	return sv_slice_equal(((const struct sv_semver *)left)->original,
			      ((const struct sv_semver *)right)->original);
}

static const struct sv_opaque_type VERSION = {"semver.Version", are_same, write_version,
					      write_version, METHODS + POINTER_METHODS};
static const struct sv_opaque_type POINTER = {"*semver.Version", are_same, write_version,
					      write_version, METHODS};

static struct sv_value parse_version(const struct sv_go_call *call)
{
	return value_of(call->go, &POINTER, sv_semver_parse(call->go, call->args[0].text));
}

static struct sv_value check_version(const struct sv_go_call *call)
{
	struct sv_semver version = sv_semver_parse(call->go, call->args[1].text);
	return sv_bool(sv_semver_satisfies(call->go, &version, call->args[0].text));
}

const struct sv_function sv_semver_functions[] = {
	{"semver", "s", parse_version},
	{"semverCompare", "ss", check_version},
	{0},
};
