#include "report/quote.h"

#include "controller/failure.h"
#include "controller/holds.h"
#include "desired/desired.h"
#include "desired/search.h"
#include "desired/source/secret_values.h"
#include "desired/source/summary_secrets.h"
#include "doc/masking/quoted.h"
#include "fleet/spec_secrets.h"

/* A Secret may have been edited since the message was written, and its old values are not known. */
static char *scrub(const struct sv_summary *summary, struct sv_secrets *secrets,
		   const char *message)
{
	bool open = !secrets || !sv_spec_reads_secrets(summary->spec);
	sv_auto_free char *unquoted = open ? sv_copy(message) : sv_mask_quoted_values(message);
	return sv_secrets_scrub_text(secrets, unquoted);
}

char *sv_summary_quote(struct sv_renderer *renderer, const struct sv_summary *summary,
		       const char *message)
{
	bool complete = false;
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets =
		sv_summary_secrets(renderer, summary, &complete);
	sv_auto_free char *text = sv_failure_text(message, complete);
	sv_secrets_spare_references(secrets, summary->spec);
	return scrub(summary, secrets, text);
}

char *sv_summary_scrub(struct sv_renderer *renderer, const struct sv_summary *summary,
		       const json_t *object, const char *message)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets =
		sv_summary_secrets(renderer, summary, NULL);
	sv_secrets_spare_references(secrets, object);
	return scrub(summary, secrets, message);
}

void sv_secrets_add_deployed(struct sv_secrets *secrets, struct sv_renderer *renderer,
			     const struct sv_summary *summary, const struct sv_target *target)
{
	for (enum sv_feature feature = 0; secrets && feature < SV_FEATURE_COUNT; feature++) {
		if (!sv_spec_entries_peek(summary->spec, feature))
			continue;
		sv_auto(sv_desired_freep) struct sv_desired *desired =
			sv_desired_new(renderer, summary, feature, target);
		sv_secrets_merge(secrets, sv_desired_secrets_peek(desired));
	}
}

static void add_quotes(json_t *quotes, struct sv_renderer *renderer,
		       const struct sv_summary *summary, const json_t *status)
{
	sv_json_each(entry, status)
		add_quotes(quotes, renderer, summary, entry);
	sv_json_each_member(key, value, status) {
		const char *message = sv_json_text_peek(value);
		if (sv_one_of(key, "featureSummaries", "helmReleaseSummaries"))
			add_quotes(quotes, renderer, summary, value);
		if (!*message || !sv_ends(key, "Message") || sv_at(quotes, message))
			continue;
		sv_auto_free char *shown = sv_summary_quote(renderer, summary, message);
		json_object_set_new(quotes, message, sv_json_string(shown));
	}
}

json_t *sv_summary_quotes(struct sv_renderer *renderer, const struct sv_fleet *fleet,
			  const struct sv_summary *summary, const json_t *object)
{
	json_t *quotes = json_object();
	add_quotes(sv_json_ensure_object_peek(quotes, summary->name), renderer, summary,
		   sv_at(object, "status"));
	if (!(sv_summary_holds(fleet, summary, object, SV_FEATURE_COUNT) & SV_HOLD_DEPENDENCY))
		return quotes;
	while ((summary = sv_summary_unmet_dependency(fleet, summary).summary) &&
	       !sv_at(quotes, summary->name)) {
		json_auto_t *needed = sv_summary_object(summary);
		add_quotes(sv_json_ensure_object_peek(quotes, summary->name), renderer, summary,
			   sv_at(needed, "status"));
	}
	return quotes;
}

const char *sv_quote_peek(const json_t *quotes, const struct sv_summary *summary,
			  const char *message)
{
	const json_t *shown = sv_at(quotes, summary->name, message);
	return shown || !*message ? sv_json_text_peek(shown) : SV_FAILURE_WITHHELD;
}
