#include "commands/health/files.h"

#include "base/text.h"
#include "commands/health/subject.h"
#include "desired/proposal/proposal.h"
#include "judge/health/suggest.h"
#include "scan/poll.h"

static void add_item(struct sv_findings *findings, struct sv_ref ref, const char *place,
		     const char *difference)
{
	sv_auto_health health = {.unapplied = true};
	sv_auto_free char *name = sv_ref_describe(ref);
	json_t *cause =
		difference
			? sv_health_cause_peek(&health, SV_PROGRESSING, "NotApplied",
					       "%s differs from %s at %s", name, place, difference)
			: sv_health_cause_peek(&health, SV_PROGRESSING, "NotApplied",
					       "%s of %s does not exist yet", name, place);
	sv_cause_advise(cause, "apply the file, or find out why its sync has not");
	sv_suggest_kubectl(cause, "describe", ref);
	sv_findings_add(findings, sv_health_of_one_target(&health, SV_MANAGEMENT, ref, ""));
}

/* Only Flux can read what SOPS has encrypted. */
static bool is_encrypted(const json_t *entry)
{
	return sv_at(entry, "written", "sops");
}

static void look_at(const struct sv_scan *scan, const json_t *object, const json_t *entry,
		    struct sv_findings *findings)
{
	struct sv_ref ref = sv_ref_of(object);
	sv_auto_error err = {0};
	const json_t *live = sv_cache_get_peek(scan->access.cache, ref, &err);
	if (!live && !sv_error_is_absence(&err)) {
		sv_error_wrap(&err, "%s", sv_text_at(entry, "place"));
		sv_findings_gap(findings, SV_MANAGEMENT, &err);
		return;
	}
	bool encrypted = is_encrypted(entry);
	sv_auto_free char *difference =
		live && !encrypted ? sv_proposal_unapplied_field(live, object) : NULL;
	if (!live || difference)
		add_item(findings, ref, sv_text_at(entry, "place"), difference);
	else if (encrypted)
		sv_findings_note(findings, SV_NO_PLACE,
				 "%s is encrypted, so only that its object exists was awaited",
				 sv_text_at(entry, "place"));
}

static bool take_round(void *entries, struct sv_scan *scan, struct sv_findings *findings,
		       struct sv_error *err)
{
	(void)err;
	sv_auto(sv_proposal_freep) struct sv_proposal *proposal =
		sv_proposal_new(entries, sv_scan_default_namespace_peek(scan));
	sv_json_each(object, proposal->objects)
		sv_cache_expect(scan->access.cache, sv_ref_of(object));
	sv_json_each(object, proposal->objects) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		look_at(scan, object, sv_at(proposal->entries, key), findings);
	}
	return true;
}

static enum sv_round judge_round(void *entries, const struct sv_scan *scan,
				 const struct sv_findings *findings)
{
	(void)entries;
	if (!findings->count)
		return SV_ROUND_DONE;
	sv_auto_finding first = sv_findings_get(findings, 0);
	sv_emit_notice(scan->run->emitter, "waiting for the files to be applied: %s",
		       sv_text_at(first.details, "message"));
	return SV_ROUND_OPEN_BRIEFLY;
}

bool sv_health_await_files(struct sv_scan *scan, int64_t deadline, struct sv_findings *findings,
			   struct sv_error *err)
{
	if (!sv_scan_connect(scan, err))
		return false;
	json_auto_t *entries = sv_proposal_read(&scan->options, scan->access.options.secrets,
						scan->run->cancelled, err);
	sv_json_each(entry, entries)
		if (is_encrypted(entry) && *sv_object_name(sv_at(entry, "object")))
			json_array_clear(sv_at(entry, "faults"));
	if (!entries || !sv_proposal_tolerate(entries, err))
		return false;
	struct sv_poll poll = {take_round, judge_round, entries, deadline};
	if (!sv_scan_poll(scan, &poll, findings, err))
		return false;
	findings->unmet = poll.timed_out;
	if (poll.timed_out)
		sv_findings_set(findings, "timedOut", json_true());
	return true;
}
