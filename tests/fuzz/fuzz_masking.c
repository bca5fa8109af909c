/* The input is the text around a secret value, in a source, in Sveltos' diff and in an object. */
#include <stdint.h>

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/masking/embedded.h"
#include "doc/yaml.h"
#include "judge/diff/reported_mask.h"
#include "report/mask.h"

#define SECRET "the-planted-secret"

static void check_gone(const char *output)
{
	if (sv_contains(output, SECRET))
		abort();
}

/* The value goes into the middle of the text. */
static char *plant(const char *text, const char *value)
{
	int half = (int)(strlen(text) / 2);
	return sv_format("%.*s%s%s", half, text, value, text + half);
}

static json_t *object_with(const char *text, const char *value)
{
	sv_auto_free char *planted = plant(text, value);
	sv_auto_error ignored = {0};
	json_t *parsed = sv_yaml_parse(planted, strlen(planted), SV_YAML_INTEGERS, &ignored);
	return json_pack("{so* so}", "parsed", parsed, "text", sv_json_string(planted));
}

static void check_source(const char *text)
{
	json_auto_t *input = sv_json_string(text);
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_embedded_register(secrets, input);
	sv_auto_free char *masked = NULL;
	if (sv_embedded_mask(text, &masked) == SV_EMBEDS_MASKED && !masked)
		abort();
}

static void check_reported(const char *text)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add(secrets, SECRET, strlen(SECRET));
	sv_auto_free char *diff = plant(text, SECRET);
	for (enum sv_exposure exposure = 0; exposure <= SV_EXPOSURE_SECRET; exposure++) {
		sv_auto_free char *shown = sv_reported_mask(diff, secrets, NULL, exposure);
		check_gone(shown);
	}
}

/* Nothing is searched for here: the decoy alone must hide it. */
static void check_decoy(const char *text)
{
	json_auto_t *wanted = object_with(text, SECRET);
	json_auto_t *decoy = object_with(text, "decoy");
	const struct sv_mask mask = {{{wanted, decoy}}, .count = 1, .guarded = true};
	json_auto_t *shown = sv_mask_object(&mask, wanted);
	sv_auto_free char *dumped = sv_json_dump(shown, SV_JSON_PLAIN);
	check_gone(dumped);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json_auto_t *input = sv_json_bytes((const char *)data, size);
	const char *text = sv_json_text_peek(input);
	check_source(text);
	if (!sv_contains(text, "planted")) {
		check_reported(text);
		check_decoy(text);
	}
	return 0;
}
