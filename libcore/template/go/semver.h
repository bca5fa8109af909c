/* Versions and constraints as Masterminds/semver 3.5 reads them. */
#pragma once

#include "template/go/runtime.h"

enum {
	SV_SEMVER_MAJOR,
	SV_SEMVER_MINOR,
	SV_SEMVER_PATCH,
	SV_SEMVER_NUMBERS
};

struct sv_semver {
	uint64_t numbers[SV_SEMVER_NUMBERS];
	struct sv_slice prerelease;
	struct sv_slice metadata;
	struct sv_slice original;
	size_t stated; /* how many numbers precede the first wildcard or the end */
};

/* Lenient: "v1.2" is 1.2.0. The result borrows from `text`. */
bool sv_semver_read(struct sv_slice text, struct sv_semver *version);
/* The same in a template, which fails on any other text. */
struct sv_semver sv_semver_parse(struct sv_go *go, struct sv_slice text);
/* -1, 0 or 1. */
int sv_semver_compare(const struct sv_semver *left, const struct sv_semver *right);
bool sv_semver_satisfies(struct sv_go *go, const struct sv_semver *version,
			 struct sv_slice constraints);
