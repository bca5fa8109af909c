/* Patching changes neither its input nor the patches, which many clusters share. */
#include <stdint.h>

#include "doc/yaml.h"
#include "patch/exclusions.h"
#include "patch/patch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef json_t *apply_function(const struct sv_patches *patches, const json_t *input,
			       struct sv_error *err);

static bool repeats(apply_function *apply, const struct sv_patches *patches, const json_t *input)
{
	sv_auto_error err = {0};
	json_auto_t *first = apply(patches, input, &err);
	json_auto_t *kept = json_deep_copy(first);
	json_auto_t *second = apply(patches, input, &err);
	return sv_json_equal(first, kept) && sv_json_equal(second, kept);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto_error err = {0};
	json_auto_t *input = sv_yaml_parse((const char *)data, size, SV_YAML_INTEGERS, &err);
	json_t *object = sv_at(input, "object");
	if (!json_is_object(object))
		return 0;
	json_auto_t *before = json_deep_copy(input);
	sv_auto(sv_patches_freep) struct sv_patches *patches =
		sv_patches_parse(sv_at(input, "patches"), &err);
	json_auto_t *manifest = json_pack("[OO]", object, object);
	if (patches && (!repeats(sv_patches_apply_object, patches, object) ||
			!repeats(sv_patches_apply_manifest, patches, manifest)))
		abort();
	sv_auto(sv_exclusions_freep) struct sv_exclusions *exclusions =
		sv_exclusions_parse(sv_at(input, "exclusions"), &err);
	if (exclusions)
		json_decref(sv_exclusions_paths(exclusions, object, &err));
	if (!json_equal(input, before) || json_array_size(manifest) != 2)
		abort();
	return 0;
}
