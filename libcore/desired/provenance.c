#include "desired/provenance.h"

#include "base/text.h"
#include "base/url.h"

json_t *sv_source_to_json(struct sv_ref reference)
{
	sv_auto_free char *url = *reference.kind ? NULL : sv_url_describe(reference.name);
	return sv_ref_to_json((struct sv_ref){"", sv_or(reference.kind, "URL"), reference.namespace,
					      url ? url : reference.name});
}

json_t *sv_wanted_source(const struct sv_wanted *wanted)
{
	const struct sv_origin *origin = wanted->origin;
	json_t *source = sv_source_to_json(
		(struct sv_ref){"", origin->kind, origin->namespace, origin->name});
	sv_json_set_text(source, "key", wanted->key);
	return source;
}
