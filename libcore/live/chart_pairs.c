#include "live/chart_pairs.h"

#include "base/encoding.h"
#include "base/text.h"
#include "controller/stamps.h"
#include "desired/helm/regenerated.h"
#include "desired/helm/releases.h"
#include "doc/managed_fields.h"

static bool mentions(const json_t *files, const char *name)
{
	sv_json_each(file, files) {
		sv_auto_buffer text = {0};
		sv_auto_error ignored = {0};
		if (!sv_base64_decode(&text, json_string_value(file), json_string_length(file),
				      &ignored) ||
		    sv_contains(sv_buffer_peek(&text), name))
			return true;
	}
	return false;
}

/*
 * Only the install writes crds/, and Helm soon forgets what that had. After that, one absent CRD
 * among others is more likely new in the chart than deleted.
 */
static bool may_have_come_later(const struct sv_part *part, const struct sv_pair *pair,
				bool others_are_there)
{
	const struct sv_wanted_release *release = pair->wanted->release;
	const struct sv_release *oldest =
		sv_releases_oldest_peek(part->releases, release->namespace, release->name);
	const char *name = pair->found.ref.name;
	bool own = mentions(release->stored->crds, name);
	bool had_it =
		!oldest || (own ? mentions(oldest->crds, name)
				: json_equal(oldest->dependencies, release->stored->dependencies));
	bool is_install = oldest && oldest->revision == 1;
	/* Helm stores no subcharts, so only an equal version tells what the install's held. */
	if (had_it && (own ? !oldest || is_install || !others_are_there
			   : is_install && sv_equal(oldest->version, release->stored->version)))
		return false;
	json_array_append_new(
		part->desired->warnings,
		sv_json_format(
			"release %s/%s: the cluster lacks %s %s, which %s the chart's crds/ after "
			"the install; set options.upgradeOptions.upgradeCRDs to deploy it",
			release->namespace, release->name, pair->found.ref.kind, name,
			had_it ? "was deleted or else joined" : "joined"));
	return true;
}

static bool is_crd_settled(const struct sv_part *part, const struct sv_pair *pair,
			   const json_t *present)
{
	const struct sv_wanted *wanted = pair->wanted;
	const json_t *live = pair->found.live;
	if (wanted->crd_rule == SV_CRD_CREATED)
		return live ||
		       (wanted->stored && sv_error_is_absence(&pair->found.error) &&
			may_have_come_later(part, pair, sv_at(present, wanted->release->name)));
	/* Until an upgrade applies it, it may be one that was there before the install. */
	return wanted->stored && live && !sv_object_written_by(live, SV_MANAGER_APPLY, true) &&
	       !sv_object_written_by(live, SV_MANAGER_BINARY, true) &&
	       !sv_object_written_by(live, "helm", true);
}

static bool settle(struct sv_part *part, const struct sv_pair *pair, enum sv_helm_mode mode,
		   const json_t *present)
{
	const struct sv_wanted *wanted = pair->wanted;
	if (!wanted->release)
		return false;
	if (!wanted->release->pulled)
		return wanted->crd_rule && is_crd_settled(part, pair, present);
	if (!wanted->regenerated)
		return false;
	if (mode == SV_HELM_RENDERED && pair->found.live)
		sv_desired_keep_values(part->desired, wanted, pair->found.live);
	/* Under a regenerated name, the live object cannot be found. */
	return sv_wanted_has_regenerated_name(wanted) &&
	       wanted->release->action == SV_RELEASE_NOTHING;
}

void sv_chart_pairs_settle(struct sv_part *part, enum sv_helm_mode mode)
{
	json_auto_t *present = json_object(); /* the releases that have some of their crds/ */
	for (size_t i = 0; i < part->pair_count; i++) {
		struct sv_pair *pair = &part->pairs[i];
		if (pair->wanted->crd_rule)
			sv_lookup_unpack(&pair->found);
		if (pair->wanted->crd_rule && pair->found.live)
			json_object_set_new(present, pair->wanted->release->name, json_true());
	}
	size_t kept = 0;
	for (size_t i = 0; i < part->pair_count; i++) {
		if (settle(part, &part->pairs[i], mode, present))
			sv_lookup_clear(&part->pairs[i].found);
		else
			part->pairs[kept++] = part->pairs[i];
	}
	part->pair_count = kept;
}
