#include "commands/health/tally.h"

#include "base/text.h"
#include "commands/health/subject.h"

#define MOST_DIGITS 9

bool sv_quorum_read(struct sv_quorum *quorum, const char *text, struct sv_error *err)
{
	text = text ? text : "100%";
	size_t digits = strspn(text, SV_DIGITS);
	*quorum = (struct sv_quorum){digits <= MOST_DIGITS ? strtol(text, NULL, 10) : 0,
				     sv_equal(text + digits, "%")};
	return (digits && quorum->least &&
		(quorum->percent ? quorum->least <= 100 : !text[digits])) ||
	       sv_fail(err, SV_INVALID,
		       "--min-healthy \"%s\": give a number of bindings from 1, or a whole "
		       "percentage from 1%% to 100%%",
		       text);
}

static bool is_skipped_for(const struct sv_options *options, const struct sv_finding *finding,
			   const json_t *cause)
{
	if (sv_one_of(sv_text_at(cause, "reason"), "ClusterDown", "ClusterNotReady", "NoHeartbeat",
		      "Unreachable"))
		return sv_options_list_has(options->skip, "Unreachable");
	/* A paused profile's workloads still run, and may fail. */
	return sv_equal(sv_text_at(cause, "verdict"), sv_verdict_name_peek(SV_SUSPENDED)) &&
	       (finding->verdict == SV_SUSPENDED || sv_at(cause, "cluster")) &&
	       sv_options_list_has(options->skip, "Suspended");
}

/* A cause names its cluster only where a binding has several, and each is skipped on its own. */
static bool is_skipped(const struct sv_options *options, const struct sv_finding *finding)
{
	const json_t *causes = sv_at(finding->details, "causes");
	json_auto_t *skipped = json_object();
	sv_json_each(cause, causes)
		if (is_skipped_for(options, finding, cause))
			json_object_set_new(skipped, sv_text_at(cause, "cluster"), json_true());
	sv_json_each(cause, causes)
		if (!sv_at(skipped, "") && !sv_at(skipped, sv_text_at(cause, "cluster")))
			return false;
	return json_object_size(skipped);
}

/* A failure says nothing of an edit that has yet to arrive, which may be its fix. */
static bool is_lost(const struct sv_finding *finding)
{
	bool final = false;
	sv_json_each(cause, sv_at(finding->details, "causes")) {
		if (sv_one_of(sv_text_at(cause, "reason"), "Outdated", "Undeployed",
			      "ReleaseOutdated", "ReleasePending", "Provisioning"))
			return false;
		final |= sv_true_at(cause, "final");
	}
	return final;
}

static bool has_reached_goal(const struct sv_scan *scan, const struct sv_finding *finding)
{
	return finding->verdict == SV_HEALTHY ||
	       (sv_health_awaits_applied(scan) && sv_true_at(finding->details, "applied"));
}

struct counting {
	const struct sv_scan *scan;
	struct sv_tally tally;
	size_t skipped;
	bool checked_a_target; /* of a binding that is skipped for its others */
	enum sv_verdict worst;
};

static void count(struct counting *counting, const struct sv_finding *finding)
{
	struct sv_tally *tally = &counting->tally;
	bool reached = has_reached_goal(counting->scan, finding);
	if (!reached && is_skipped(&counting->scan->options, finding)) {
		counting->skipped++;
		counting->checked_a_target |=
			sv_json_find_peek(sv_at(finding->details, "clusters"), "verdict",
					  sv_verdict_name_peek(SV_HEALTHY)) != NULL;
		return;
	}
	if (!reached && finding->excused)
		return;
	tally->total++;
	tally->updated += sv_true_at(finding->details, "applied");
	tally->healthy += reached;
	if (reached)
		return;
	tally->failing += finding->verdict == SV_FAILED || finding->verdict == SV_UNHEALTHY;
	tally->lost += is_lost(finding);
	if (finding->verdict <= counting->worst)
		return;
	counting->worst = finding->verdict;
	free(tally->example);
	tally->example = sv_format("%s is %s: %s", finding->place.object.name,
				   sv_verdict_name_peek(finding->verdict),
				   sv_text_at(finding->details, "message"));
}

static char *key_of(struct sv_place place, bool with_profile)
{
	return sv_format("%s/%s %s", sv_or(place.cluster_type, ""), sv_or(place.cluster, ""),
			 with_profile ? sv_or(place.profile, "") : "");
}

/* `waived` says for each binding, and each cluster, whether nothing there has to be seen. */
static void note_waiver(json_t *waived, struct sv_place place, bool is_waived)
{
	for (int with_profile = 0; with_profile <= 1; with_profile++) {
		sv_auto_free char *key = key_of(place, with_profile);
		if (!json_is_false(sv_at(waived, key)))
			json_object_set_new(waived, key, json_boolean(is_waived));
	}
}

static void excuse(const struct sv_scan *scan, bool tolerates, struct sv_findings *findings)
{
	struct sv_findings kept = {0};
	json_auto_t *waived = json_object();
	for (size_t i = 0; i < findings->count; i++) {
		struct sv_finding finding = sv_findings_get(findings, i);
		bool open = !has_reached_goal(scan, &finding);
		bool skipped = open && is_skipped(&scan->options, &finding);
		if (skipped)
			json_object_set_new(finding.details, "skipped", json_true());
		finding.excused |= skipped || (open && tolerates);
		note_waiver(waived, finding.place, skipped || (open && tolerates));
		sv_findings_add(&kept, finding);
	}
	for (size_t i = 0; i < findings->gaps.count; i++) {
		const struct sv_remark *gap = &findings->gaps.all[i];
		sv_auto_free char *key = key_of(gap->place, true);
		if (sv_true_at(waived, key) && gap->reason != SV_CANCELLED)
			sv_findings_note(&kept, gap->place, "%s", gap->message);
		else
			sv_findings_adopt_gap(&kept, gap);
	}
	sv_findings_replace(findings, &kept);
}

struct sv_tally sv_tally_settle(const struct sv_scan *scan, struct sv_quorum quorum,
				struct sv_findings *findings)
{
	struct counting counting = {scan};
	for (size_t i = 0; i < findings->count; i++) {
		sv_auto_finding finding = sv_findings_get(findings, i);
		count(&counting, &finding);
	}
	struct sv_tally tally = counting.tally;
	size_t least = (size_t)quorum.least;
	tally.needed = quorum.percent ? (tally.total * least + 99) / 100 : least;
	tally.all_skipped = counting.skipped && !tally.total && !counting.checked_a_target;
	tally.tolerated = sv_tally_passes(&tally) ? tally.total - tally.healthy : 0;
	if (counting.skipped || tally.tolerated)
		excuse(scan, tally.tolerated, findings);
	return tally;
}

bool sv_tally_passes(const struct sv_tally *tally)
{
	return tally->healthy >= tally->needed && !tally->all_skipped;
}

bool sv_tally_is_hopeless(const struct sv_tally *tally)
{
	/* While too few are selected, more may yet appear. */
	return tally->lost && tally->needed <= tally->total &&
	       tally->total - tally->lost < tally->needed;
}

void sv_tally_clear(struct sv_tally *tally)
{
	free(tally->example);
}
