#include <stdint.h>

#include "doc/yaml.h"
#include "patch/exclusions.h"
#include "patch/patch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto_error err = {0};
	json_auto_t *input = sv_yaml_parse((const char *)data, size, SV_YAML_INTEGERS, &err);
	json_t *object = sv_at(input, "object");
	if (!json_is_object(object))
		return 0;
	sv_auto(sv_patches_freep) struct sv_patches *patches =
		sv_patches_parse(sv_at(input, "patches"), &err);
	json_auto_t *manifest = json_pack("[OO]", object, object);
	if (patches) {
		json_decref(sv_patches_apply_object(patches, object, &err));
		json_decref(sv_patches_apply_manifest(patches, manifest, &err));
	}
	sv_auto(sv_exclusions_freep) struct sv_exclusions *exclusions =
		sv_exclusions_parse(sv_at(input, "exclusions"), &err);
	if (exclusions)
		json_decref(sv_exclusions_paths(exclusions, object, &err));
	return 0;
}
