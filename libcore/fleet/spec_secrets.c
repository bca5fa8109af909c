#include "fleet/spec_secrets.h"

#include "base/text.h"
#include "fleet/spec.h"

bool sv_spec_reads_secrets(const json_t *spec)
{
	bool found = sv_equal(sv_text_at(spec, "kind"), "Secret");
	sv_json_each(item, spec)
		found = found || sv_spec_reads_secrets(item);
	sv_json_each_member(key, member, spec)
		found = found || sv_spec_reads_secrets(member);
	return found;
}

bool sv_spec_spreads_secrets(const json_t *spec)
{
	sv_json_each(entry, sv_spec_entries_peek(spec, SV_FEATURE_KUSTOMIZE))
		if (sv_spec_reads_secrets(sv_at(entry, "valuesFrom")))
			return true;
	return sv_spec_reads_secrets(sv_at(spec, "templateResourceRefs")) ||
	       sv_spec_reads_secrets(sv_at(spec, "patchesFrom"));
}
