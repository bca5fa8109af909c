#include "commands/health/tally.h"

#include "base/text.h"
#include "commands/health/subject.h"
#include "options/reasons.h"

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
		       "--min-healthy \"%s\": give a number from 1, or a whole "
		       "percentage from 1%% to 100%%",
		       text);
}

static bool is_skipped_for(const struct sv_options *options, const struct sv_finding *finding,
			   const json_t *cause)
{
	if (sv_reason_has(sv_text_at(cause, "reason"), SV_CLUSTER_SILENT))
		return sv_options_list_has(options->skip, "Unreachable");
	/* A paused profile's workloads still run, and may fail. */
	return sv_equal(sv_text_at(cause, "verdict"), sv_verdict_name_peek(SV_SUSPENDED)) &&
	       (finding->verdict == SV_SUSPENDED || sv_at(cause, "cluster")) &&
	       sv_options_list_has(options->skip, "Suspended");
}

/* A binding in one of its clusters. */
struct target {
	enum sv_verdict verdict;
	bool applied;
	bool skipped;
	bool final;
	bool awaits_edit; /* a failure says nothing of an edit on its way, which may be its fix */
};

static void take_causes(struct target *target, const struct sv_options *options,
			const struct sv_finding *finding, const json_t *causes)
{
	sv_json_each(cause, causes) {
		target->skipped |= is_skipped_for(options, finding, cause);
		target->final |= sv_true_at(cause, "final");
		target->awaits_edit |=
			sv_reason_has(sv_text_at(cause, "reason"), SV_EDIT_UNDER_WAY);
	}
}

static enum sv_verdict verdict_named(const char *name)
{
	enum sv_verdict verdict = SV_HEALTHY;
	while (verdict < SV_FAILED && !sv_equal(sv_verdict_name_peek(verdict), name))
		verdict++;
	return verdict;
}

struct targets {
	struct target *all;
	size_t count;
};

/* A cause that names no cluster holds for all. A binding with no target counts as one. */
static struct targets targets_of(const struct sv_options *options, const struct sv_finding *finding)
{
	json_auto_t *causes = json_object();
	sv_json_each(cause, sv_at(finding->details, "causes"))
		json_array_append(sv_json_ensure_array_peek(causes, sv_text_at(cause, "cluster")),
				  cause);
	struct target whole = {finding->verdict, sv_true_at(finding->details, "applied")};
	take_causes(&whole, options, finding, sv_at(causes, ""));
	struct targets targets = {0};
	sv_json_each(entry, sv_at(finding->details, "clusters")) {
		struct target *target = SV_APPEND(targets.all, targets.count);
		*target = whole;
		take_causes(target, options, finding, sv_at(causes, sv_text_at(entry, "name")));
		if (sv_at(causes, ""))
			continue;
		target->verdict = verdict_named(sv_text_at(entry, "verdict"));
		target->applied |= sv_true_at(entry, "applied");
	}
	if (!targets.count)
		*SV_APPEND(targets.all, targets.count) = whole;
	return targets;
}

static bool has_reached_goal(const struct sv_scan *scan, const struct target *target)
{
	return target->verdict == SV_HEALTHY || (sv_health_awaits_applied(scan) && target->applied);
}

/* How many of a binding's targets are skipped, and how many others are short of the goal. */
struct shortfall {
	size_t skipped;
	size_t open;
};

static struct shortfall count(struct sv_tally *tally, const struct sv_scan *scan,
			      const struct sv_finding *finding)
{
	struct shortfall shortfall = {0};
	struct targets targets = targets_of(&scan->options, finding);
	for (const struct target *target = targets.all; target < targets.all + targets.count;
	     target++) {
		bool reached = has_reached_goal(scan, target);
		shortfall.skipped += !reached && target->skipped;
		if (!reached && (target->skipped || finding->excused))
			continue;
		tally->total++;
		tally->updated += target->applied;
		tally->healthy += reached;
		if (reached)
			continue;
		shortfall.open++;
		tally->failing += target->verdict == SV_FAILED || target->verdict == SV_UNHEALTHY;
		tally->lost += target->final && !target->awaits_edit;
	}
	free(targets.all);
	return shortfall;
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

static void excuse(const struct shortfall *shortfalls, bool tolerates, struct sv_findings *findings)
{
	struct sv_findings kept = {0};
	json_auto_t *waived = json_object();
	for (size_t i = 0; i < findings->count; i++) {
		struct sv_finding finding = sv_findings_get(findings, i);
		bool skipped = shortfalls[i].skipped && !shortfalls[i].open;
		bool passes = skipped || (shortfalls[i].open && tolerates);
		if (skipped)
			json_object_set_new(finding.details, "skipped", json_true());
		finding.excused |= passes;
		note_waiver(waived, finding.place, passes);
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
	struct sv_tally tally = {0};
	sv_auto_free struct shortfall *shortfalls =
		sv_alloc(findings->count + 1, sizeof(*shortfalls));
	bool any_skipped = false;
	enum sv_verdict worst = SV_HEALTHY;
	for (size_t i = 0; i < findings->count; i++) {
		sv_auto_finding finding = sv_findings_get(findings, i);
		shortfalls[i] = count(&tally, scan, &finding);
		any_skipped |= shortfalls[i].skipped > 0;
		if (!shortfalls[i].open || finding.verdict <= worst)
			continue;
		worst = finding.verdict;
		free(tally.example);
		tally.example = sv_format("%s is %s: %s", finding.place.object.name,
					  sv_verdict_name_peek(worst),
					  sv_text_at(finding.details, "message"));
	}
	size_t least = (size_t)quorum.least;
	tally.needed = quorum.percent ? (tally.total * least + 99) / 100 : least;
	tally.all_skipped = any_skipped && !tally.total;
	tally.tolerated = sv_tally_passes(&tally) ? tally.total - tally.healthy : 0;
	if (any_skipped || tally.tolerated)
		excuse(shortfalls, tally.tolerated, findings);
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
