#include "live/pairing.h"

#include "desired/applied.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "fleet/identity.h"
#include "live/chart_pairs.h"

/* The cluster as one credential sees it. */
struct sv_credential_view {
	struct sv_api *api;
	struct sv_error error; /* set when the server does not answer to it */
	struct sv_releases *releases;
};

static const struct sv_credential_view *view_peek(struct sv_pairing *pairing, struct sv_api *api)
{
	for (size_t i = 0; i < pairing->view_count; i++)
		if (pairing->views[i].api == api)
			return &pairing->views[i];
	struct sv_credential_view *view = SV_APPEND(pairing->views, pairing->view_count);
	view->api = api;
	view->releases = sv_releases_new(api);
	/* Discovery comes first anyway, and a dead cluster is not worth rendering for. */
	sv_api_kinds_peek(api, &view->error);
	return view;
}

static void add_parts(struct sv_pairing *pairing, struct sv_cluster_client *client,
		      const struct sv_summary *summary)
{
	sv_auto_error err = {0};
	struct sv_api *api = sv_client_api_peek(client, summary, &err);
	if (api) {
		const struct sv_credential_view *view = view_peek(pairing, api);
		if (view->error.code)
			sv_error_copy(&err, &view->error);
		else
			sv_releases_expect(view->releases, summary);
	}
	json_auto_t *object = sv_summary_object(summary);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (!sv_spec_entries_peek(summary->spec, feature) &&
		    !sv_feature_status_peek(object, feature))
			continue;
		struct sv_part *part = SV_APPEND(pairing->parts, pairing->part_count);
		*part = (struct sv_part){summary, feature, err.code ? NULL : api};
		if (err.code)
			sv_error_copy(&part->unreached, &err);
	}
}

static void render_part(struct sv_pairing *pairing, struct sv_part *part,
			struct sv_cluster_client *client, const struct sv_pairing_options *options)
{
	bool local = sv_spec_deploys_locally(part->summary->spec, part->feature);
	if (!part->api && !local)
		return;
	struct sv_target target = {
		.api = part->api,
		.management = local ? sv_client_management_peek(client) : NULL,
		.releases = part->api ? view_peek(pairing, part->api)->releases : NULL,
		.helm = options->helm,
		.compared = !options->stamps_only,
		.with_subchart_crds = options->with_subchart_crds,
	};
	part->releases = target.releases;
	part->desired = sv_desired_new(options->renderer, part->summary, part->feature, &target);
	for (size_t i = 0; i < part->desired->objects.count; i++) {
		const struct sv_wanted *wanted = &part->desired->objects.all[i];
		if (options->pairs && !options->pairs(options->context, part, wanted))
			continue;
		struct sv_pair *pair = SV_APPEND(part->pairs, part->pair_count);
		pair->wanted = wanted;
		pair->found.ref = sv_ref_of(wanted->object);
		pair->found.feature = part->feature;
		pair->found.stays_packed = options->packed;
		pair->found.unlabelled = wanted->crd_rule == SV_CRD_CREATED;
		pair->found.metadata_only = pair->found.unlabelled || options->stamps_only;
		pair->found.labels = sv_at(wanted->object, "metadata", "labels");
		if (!wanted->local && !part->api)
			sv_error_copy(&pair->found.error, &part->unreached);
	}
}

/* The lookups that go through `api` or, when it is NULL, to the management cluster. */
static struct sv_lookup **collect_lookups(const struct sv_pairing *pairing,
					  const struct sv_api *api, size_t *count)
{
	struct sv_lookup **lookups = NULL;
	for (size_t i = 0; i < pairing->part_count; i++) {
		const struct sv_part *part = &pairing->parts[i];
		for (size_t j = 0; j < part->pair_count; j++) {
			struct sv_pair *pair = &part->pairs[j];
			if (pair->wanted->local ? !api : api && api == part->api)
				*SV_APPEND(lookups, *count) = &pair->found;
		}
	}
	return lookups;
}

static void read_live(struct sv_pairing *pairing, struct sv_cluster_client *client,
		      struct sv_locals *locals)
{
	for (size_t i = 0; i < pairing->view_count; i++) {
		struct sv_api *api = pairing->views[i].api;
		size_t count = 0;
		sv_auto_free struct sv_lookup **lookups = collect_lookups(pairing, api, &count);
		sv_live_find(api, lookups, count);
	}
	size_t count = 0;
	sv_auto_free struct sv_lookup **lookups = collect_lookups(pairing, NULL, &count);
	if (count)
		sv_locals_find(locals, sv_client_management_peek(client), lookups, count);
}

bool sv_pair_is_stamped(const struct sv_pair *pair)
{
	return sv_wanted_has_hash(pair->wanted,
				  sv_object_annotation(pair->found.live, SV_KEY("hash")));
}

bool sv_pair_may_have_expired(const struct sv_pair *pair)
{
	const json_t *wanted = pair->wanted->object;
	return !pair->found.live && pair->found.error.code == SV_NOT_FOUND &&
	       sv_object_is(wanted, "batch", "Job") &&
	       json_is_number(sv_at(wanted, "spec", "ttlSecondsAfterFinished"));
}

/* Sveltos visits a source's sections in random order, so either definition may have won. */
static void drop_duplicates(struct sv_part *part)
{
	json_auto_t *places = json_object();
	size_t kept = 0;
	for (size_t i = 0; i < part->pair_count; i++) {
		struct sv_pair pair = part->pairs[i];
		sv_auto_free char *key = sv_located_key(pair.found.ref, pair.wanted->local);
		const json_t *place = json_object_get(places, key);
		if (!place) {
			json_object_set_new(places, key, json_integer((json_int_t)kept));
			part->pairs[kept++] = pair;
			continue;
		}
		struct sv_pair *earlier = &part->pairs[json_integer_value(place)];
		sv_lookup_unpack(&earlier->found);
		if (sv_pair_is_stamped(earlier)) {
			sv_lookup_clear(&pair.found);
		} else {
			sv_lookup_clear(&earlier->found);
			*earlier = pair;
		}
	}
	part->pair_count = kept;
}

struct sv_pairing sv_pairing_read(struct sv_cluster_client *client,
				  const struct sv_summary *const *summaries, size_t count,
				  const struct sv_pairing_options *options)
{
	struct sv_pairing pairing = {0};
	for (size_t i = 0; i < count; i++)
		add_parts(&pairing, client, summaries[i]);
	for (size_t i = 0; i < pairing.part_count; i++)
		if (pairing.parts[i].api)
			sv_renderer_expect(options->renderer, pairing.parts[i].summary,
					   pairing.parts[i].feature);
	for (size_t i = 0; i < pairing.part_count; i++)
		render_part(&pairing, &pairing.parts[i], client, options);
	read_live(&pairing, client, options->locals);
	for (size_t i = 0; i < pairing.part_count; i++) {
		drop_duplicates(&pairing.parts[i]);
		sv_chart_pairs_settle(&pairing.parts[i], options->helm);
	}
	return pairing;
}

void sv_part_unpack(struct sv_part *part)
{
	for (size_t i = 0; i < part->pair_count; i++)
		sv_lookup_unpack(&part->pairs[i].found);
}

void sv_part_drop_pairs(struct sv_part *part)
{
	for (size_t i = 0; i < part->pair_count; i++)
		sv_lookup_clear(&part->pairs[i].found);
	free(part->pairs);
	part->pairs = NULL;
	part->pair_count = 0;
}

void sv_pairing_clear(struct sv_pairing *pairing)
{
	for (size_t i = 0; i < pairing->part_count; i++) {
		struct sv_part *part = &pairing->parts[i];
		sv_part_drop_pairs(part);
		sv_desired_free(part->desired);
		sv_error_clear(&part->unreached);
	}
	for (size_t i = 0; i < pairing->view_count; i++) {
		sv_releases_free(pairing->views[i].releases);
		sv_error_clear(&pairing->views[i].error);
	}
	free(pairing->parts);
	free(pairing->views);
	*pairing = (struct sv_pairing){0};
}

const struct sv_part *sv_pairing_part_peek(const struct sv_pairing *pairing,
					   const struct sv_summary *summary,
					   enum sv_feature feature)
{
	for (size_t i = 0; i < pairing->part_count; i++) {
		const struct sv_part *part = &pairing->parts[i];
		if (part->summary == summary && part->feature == feature)
			return part;
	}
	return NULL;
}

struct sv_releases *sv_pairing_releases_peek(struct sv_pairing *pairing, struct sv_api *api)
{
	return view_peek(pairing, api)->releases;
}

bool sv_part_is_whole(const struct sv_part *part)
{
	return !part || (part->desired && part->desired->complete);
}
