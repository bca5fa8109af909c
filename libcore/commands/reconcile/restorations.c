/* --direct, for one cluster: renders what has drifted, and writes it back. */
#include "base/map.h"
#include "base/text.h"
#include "change/restore.h"
#include "commands/reconcile/repair_plan.h"
#include "desired/applied.h"
#include "desired/desired.h"
#include "judge/reconcile/repair.h"
#include "judge/stale/leftover.h"

/*
 * A visit enters with the caller's own rights when it has a route, or when the cluster is the
 * management cluster. That will do for looking; a tenant's objects are written only as the tenant.
 */
static struct sv_endpoint *tenant_endpoint(const struct sv_run *run,
					   const struct sv_summary *summary, const char *tenant,
					   struct sv_error *err)
{
	return sv_credentials_load(run->access.cache, summary->cluster, tenant,
				   run->access.allow_exec, run->secrets, err);
}

static void refuse_without_tenant(const struct sv_run *run, const struct sv_repair *repair)
{
	sv_auto_free char *tenant = sv_summary_tenant(repair->summary);
	if (!tenant || !sv_repair_is_open(repair->item) || run->access.snapshot)
		return;
	sv_auto_error err = {0};
	struct sv_endpoint *endpoint = tenant_endpoint(run, repair->summary, tenant, &err);
	if (!endpoint)
		sv_repair_refuse(
			repair->item, "Tenant",
			"Sveltos writes it as the tenant %s, whose kubeconfig is not to be "
			"had (%s); leave out --direct to have Sveltos deploy it",
			tenant, sv_code_reason_peek(err.code));
	sv_endpoint_free(endpoint);
}

static char *pair_key(const struct sv_pair *pair)
{
	json_auto_t *place = json_pack("{s:o}", "object", sv_ref_to_json(pair->found.ref));
	sv_json_set_text(place, "deploymentType", pair->wanted->local ? "Local" : "");
	return sv_finding_key(place);
}

/* Whether some object of the source shows that it has changed since it was deployed. */
static bool source_is_ahead(const struct sv_part *part, const struct sv_origin *origin)
{
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		const char *hash = sv_object_annotation(pair->found.live, SV_KEY("hash"));
		if (pair->wanted->origin == origin && *hash &&
		    !sv_wanted_has_hash(pair->wanted, hash))
			return true;
	}
	return false;
}

static bool has_pending(const json_t *findings, const json_t *source)
{
	sv_json_each(finding, findings)
		if (sv_equal(sv_text_at(finding, "verdict"), "Pending") &&
		    sv_json_equal(sv_at(finding, "source"), source))
			return true;
	return false;
}

static bool is_in_doubt(const struct sv_repair_plan *plan, const struct sv_direct_case *facts,
			const json_t *findings, json_t *doubts)
{
	const struct sv_origin *origin = facts->pair->wanted->origin;
	struct sv_ref source = {"", origin->kind, origin->namespace, origin->name};
	sv_auto_free char *key = sv_ref_key(source);
	if (!sv_at(doubts, key))
		json_object_set_new(
			doubts, key,
			json_boolean(sv_renderer_has_checkout(plan->renderer, source) ||
				     source_is_ahead(facts->part, origin) ||
				     has_pending(findings, sv_at(facts->finding, "source"))));
	return sv_true_at(doubts, key);
}

static void plan_part(const struct sv_repair_plan *plan, struct sv_worklist *worklist,
		      const struct sv_part *part)
{
	const json_t *findings = sv_entries_peek(plan->findings, part->summary, part->feature);
	struct sv_map pairs = {0};
	for (size_t i = 0; i < part->pair_count; i++) {
		sv_auto_free char *key = pair_key(&part->pairs[i]);
		sv_map_put(&pairs, key, &part->pairs[i]);
	}
	json_auto_t *doubts = json_object();
	sv_json_each(finding, findings) {
		/* A flag outlives a repair from here, until the controller reads it. */
		bool only_flagged =
			sv_equal(sv_text_at(finding, "verdict"), "Reported") && part->api;
		if (!sv_finding_needs_repair(finding) || only_flagged)
			continue;
		sv_auto_free char *key = sv_finding_key(finding);
		struct sv_direct_case facts = {
			part, sv_map_get_peek(&pairs, key), finding,
			.remove_added = sv_true_at(plan->run->request, "removeAdded")};
		facts.source_in_doubt = facts.pair && is_in_doubt(plan, &facts, findings, doubts);
		struct sv_repair *repair = SV_APPEND(worklist->repairs, worklist->count);
		*repair = (struct sv_repair){part->summary, part->feature};
		repair->item = sv_direct_plan(&facts, &repair->restoration);
		refuse_without_tenant(plan->run, repair);
	}
	sv_map_clear(&pairs, NULL);
}

static bool has_drift(const struct sv_repair_plan *plan, const struct sv_summary *summary)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		sv_json_each(finding, sv_entries_peek(plan->findings, summary, feature))
			if (sv_finding_needs_repair(finding))
				return true;
	return false;
}

void sv_restorations_plan(const struct sv_repair_plan *plan, struct sv_worklist *worklist,
			  struct sv_locals *locals)
{
	const struct sv_cluster *cluster = worklist->cluster;
	sv_auto_free const struct sv_summary **summaries = NULL;
	size_t count = 0;
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (has_drift(plan, cluster->summaries[i]))
			*SV_APPEND(summaries, count) = cluster->summaries[i];
	if (!count)
		return;
	sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
		sv_cluster_client_new(&plan->run->access, cluster);
	struct sv_pairing_options options = {plan->renderer, locals, SV_HELM_STORED};
	sv_auto_pairing pairing = sv_pairing_read(client, summaries, count, &options);
	for (size_t i = 0; i < pairing.part_count; i++)
		plan_part(plan, worklist, &pairing.parts[i]);
}

/* The way in for one summary's writes. */
struct write_client {
	const struct sv_summary *summary;
	struct sv_endpoint *tenant_endpoint;
	struct sv_api *tenant;
	struct sv_error error; /* why nothing of the summary may be written */
};

static void write_client_close(struct write_client *writer)
{
	sv_api_close(writer->tenant);
	sv_endpoint_free(writer->tenant_endpoint);
	sv_error_clear(&writer->error);
	*writer = (struct write_client){0};
}

static void write_client_open(struct write_client *writer, const struct sv_run *run,
			      struct sv_cluster_client *client, const struct sv_summary *summary)
{
	write_client_close(writer);
	writer->summary = summary;
	json_auto_t *fresh = sv_api_get(sv_client_management_peek(client), sv_summary_ref(summary),
					&writer->error);
	const char *change = fresh ? sv_summary_change_peek(summary, fresh) : NULL;
	if (change || writer->error.code == SV_NOT_FOUND)
		sv_error_set(&writer->error, SV_EXPIRED, "%s",
			     sv_or(change, "its ClusterSummary was deleted meanwhile"));
	sv_auto_free char *tenant = sv_summary_tenant(summary);
	if (tenant && !writer->error.code)
		writer->tenant_endpoint = tenant_endpoint(run, summary, tenant, &writer->error);
	if (!writer->tenant_endpoint)
		return;
	struct sv_api_options options = run->access.options;
	options.namespaces = summary->cluster->namespaces;
	options.member = summary->cluster->id;
	writer->tenant = sv_api_open(writer->tenant_endpoint, &options);
}

static void send_one(struct sv_repair *repair, struct sv_cluster_client *client,
		     const struct write_client *writer)
{
	if (writer->error.code) {
		sv_repair_fail(repair, &writer->error);
		return;
	}
	sv_auto_error err = {0};
	struct sv_api *api = writer->tenant;
	if (!api)
		api = repair->restoration.local ? sv_client_management_peek(client)
						: sv_client_api_peek(client, repair->summary, &err);
	if (api && sv_restore(api, &repair->restoration, &err))
		sv_repair_settle(repair->item, "Applied", "%s", "");
	else
		sv_repair_fail(repair, &err);
}

static bool holds_others(const struct sv_repair *repair)
{
	struct sv_ref ref = sv_ref_of(repair->restoration.wanted);
	return sv_is_namespace(ref) || sv_is_crd(ref);
}

void sv_restorations_send(const struct sv_repair_plan *plan, const struct sv_worklist *worklist)
{
	const struct sv_run *run = plan->run;
	sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
		sv_cluster_client_new(&run->access, worklist->cluster);
	sv_auto(write_client_close) struct write_client writer = {0};
	for (int round = 0; round < 2; round++) {
		sv_each_repair_in(repair, worklist)
		{
			if (!sv_repair_is_open(repair->item) || *run->cancelled ||
			    (round == 0 && !holds_others(repair)))
				continue;
			if (writer.summary != repair->summary)
				write_client_open(&writer, run, client, repair->summary);
			send_one(repair, client, &writer);
		}
	}
}
