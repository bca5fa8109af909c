/* Parses the input as a content template and executes it on a cluster with a Secret. */
#include <stdint.h>
#include <string.h>

#include "doc/json_text.h"
#include "template/template.h"

static const char ROOT[] =
	"{\"Cluster\": {\"a\": [1, 2.5, null, \"b\", {\"c\": true}]}, \"MgmtResources\": {\"S\":"
	" {\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"data\": {\"k\": "
	"\"Y2FuYXJ5LW9uZQ==\"}}}}";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	sv_auto_error err = {0};
	sv_auto(sv_template_freep) struct sv_template *template =
		sv_template_parse("input", (const char *)bytes, length, SV_TEMPLATE_CONTENT, &err);
	if (!template)
		return 0;
	json_auto_t *root = sv_json_parse(ROOT, strlen(ROOT), &err);
	sv_auto(sv_template_data_freep) struct sv_template_data *data = sv_template_data_new(root);
	sv_auto_buffer out = {0};
	if (!sv_template_execute(template, data, &out, &err) && (out.length || !err.text))
		abort();
	return 0;
}
