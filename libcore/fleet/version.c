#include "fleet/version.h"

#include "base/text.h"
#include "template/go/semver.h"

#define LARGEST_PART ((1 << 20) - 1)

int64_t sv_version_number(const char *text)
{
	struct sv_semver version;
	if (!sv_semver_read(sv_slice_of(text), &version) || version.stated <= SV_SEMVER_MINOR)
		return 0;
	for (size_t i = 0; i < SV_SEMVER_NUMBERS; i++)
		if (version.numbers[i] > LARGEST_PART)
			return 0;
	return SV_V(version.numbers[SV_SEMVER_MAJOR], version.numbers[SV_SEMVER_MINOR],
		    (int64_t)version.numbers[SV_SEMVER_PATCH]);
}

char *sv_version_minor_text(int64_t number)
{
	return sv_format("v%d.%d", (int)(number >> 40), (int)(number >> 20 & LARGEST_PART));
}
