/* --direct, for one cluster: renders what has drifted, and writes it back. */
#include "base/map.h"
#include "base/text.h"
#include "change/restore.h"
#include "commands/reconcile/repair_plan.h"
#include "controller/holds.h"
#include "desired/applied.h"
#include "desired/desired.h"
#include "fleet/identity.h"
#include "judge/reconcile/repair.h"
#include "judge/stale/leftover.h"

/*
 * A cluster's client enters with the caller's own rights when it has a route, or when the cluster
 * is the management cluster. That will do for looking; a tenant's objects are written only as the
 * tenant.
 */
static struct sv_endpoint *tenant_endpoint(const struct sv_scan *scan,
					   const struct sv_summary *summary, const char *tenant,
					   struct sv_error *err)
{
	return sv_credentials_load(scan->access.cache, summary->cluster, tenant,
				   scan->access.allow_exec, scan->access.options.secrets, err);
}

static void refuse_without_tenant(const struct sv_scan *scan, struct sv_repair *repair)
{
	sv_auto_free char *tenant = sv_summary_tenant(repair->summary);
	if (!tenant || repair->change.verdict || scan->access.snapshot)
		return;
	sv_auto_error err = {0};
	struct sv_endpoint *endpoint = tenant_endpoint(scan, repair->summary, tenant, &err);
	if (!endpoint)
		sv_repair_refuse(
			&repair->change, "Tenant",
			"Sveltos writes it as the tenant %s, whose kubeconfig is not to be "
			"had (%s); leave out --direct to have Sveltos deploy it",
			tenant, sv_code_reason_peek(err.code));
	sv_endpoint_free(endpoint);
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

static bool has_pending(struct sv_finding_list findings, const json_t *source)
{
	sv_each_finding(finding, findings)
		if (finding->verdict == SV_PENDING &&
		    sv_json_equal(sv_at(finding->details, "source"), source))
			return true;
	return false;
}

static bool is_in_doubt(const struct sv_scan *scan, const struct sv_direct_case *facts,
			struct sv_finding_list findings, json_t *doubts)
{
	const struct sv_origin *origin = facts->pair->wanted->origin;
	struct sv_ref source = {"", origin->kind, origin->namespace, origin->name};
	sv_auto_free char *key = sv_ref_key(source);
	if (!sv_at(doubts, key))
		json_object_set_new(
			doubts, key,
			json_boolean(
				sv_renderer_has_checkout(scan->renderer, source) ||
				source_is_ahead(facts->part, origin) ||
				has_pending(findings, sv_at(facts->finding->details, "source"))));
	return sv_true_at(doubts, key);
}

static void plan_part(const struct sv_scan *scan, const struct sv_look *drift,
		      const struct sv_part *part, struct sv_worklist *worklist)
{
	struct sv_finding_list findings = sv_look_at_peek(drift, part->summary, part->feature);
	json_auto_t *object = sv_summary_object(part->summary);
	unsigned holds = sv_summary_holds(scan->fleet, part->summary, object, part->feature);
	struct sv_map pairs = {0};
	for (size_t i = 0; i < part->pair_count; i++) {
		sv_auto_free char *key =
			sv_located_key(part->pairs[i].found.ref, part->pairs[i].wanted->local);
		sv_map_put(&pairs, key, &part->pairs[i]);
	}
	json_auto_t *doubts = json_object();
	sv_each_finding(finding, findings) {
		/* A flag outlives a repair from here, until the controller reads it. */
		bool only_flagged = finding->verdict == SV_REPORTED && part->api;
		if (!sv_finding_needs_repair(finding) || only_flagged)
			continue;
		sv_auto_free char *key = sv_finding_key(finding);
		struct sv_direct_case facts = {&scan->fleet->install,
					       part,
					       sv_map_get_peek(&pairs, key),
					       finding,
					       .remove_added = scan->options.remove_added,
					       .holds = holds};
		facts.source_in_doubt = facts.pair && is_in_doubt(scan, &facts, findings, doubts);
		struct sv_repair *repair = SV_APPEND(worklist->repairs, worklist->count);
		*repair = (struct sv_repair){part->summary, part->feature};
		repair->change = sv_direct_plan(&facts, &repair->restoration);
		refuse_without_tenant(scan, repair);
	}
	sv_map_clear(&pairs, NULL);
}

static bool has_drift(const struct sv_look *drift, const struct sv_summary *summary)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		struct sv_finding_list findings = sv_look_at_peek(drift, summary, feature);
		sv_each_finding(finding, findings)
			if (sv_finding_needs_repair(finding))
				return true;
	}
	return false;
}

void sv_restorations_plan(struct sv_job *job, const struct sv_look *drift,
			  struct sv_worklist *worklist)
{
	const struct sv_cluster *cluster = worklist->cluster;
	sv_auto_free const struct sv_summary **summaries = NULL;
	size_t count = 0;
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (has_drift(drift, cluster->summaries[i]))
			*SV_APPEND(summaries, count) = cluster->summaries[i];
	if (!count)
		return;
	sv_auto_pairing pairing = sv_job_pair(
		job, summaries, count,
		(struct sv_pairing_options){SV_HELM_STORED, .with_subchart_crds = true});
	for (size_t i = 0; i < pairing.part_count; i++)
		plan_part(job->scan, drift, &pairing.parts[i], worklist);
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

static void write_client_open(struct write_client *writer, const struct sv_scan *scan,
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
		writer->tenant_endpoint = tenant_endpoint(scan, summary, tenant, &writer->error);
	if (!writer->tenant_endpoint)
		return;
	struct sv_api_options options = scan->access.options;
	options.namespaces = summary->cluster->namespaces;
	options.member = summary->cluster->id;
	writer->tenant = sv_api_open(writer->tenant_endpoint, &options);
}

static void send_one(struct sv_repair *repair, struct sv_cluster_client *client,
		     const struct write_client *writer)
{
	if (writer->error.code) {
		sv_repair_fail(&repair->change, &writer->error);
		return;
	}
	sv_auto_error err = {0};
	struct sv_api *api = writer->tenant;
	if (!api)
		api = repair->restoration.local ? sv_client_management_peek(client)
						: sv_client_api_peek(client, repair->summary, &err);
	if (api && sv_restore(api, &repair->restoration, &err))
		sv_finding_settle(&repair->change, SV_APPLIED, "%s", "");
	else
		sv_repair_fail(&repair->change, &err);
}

/* Namespaces and CRDs go first, since the rest may need them. */
void sv_restorations_send(struct sv_job *job, const struct sv_worklist *worklist)
{
	const struct sv_scan *scan = job->scan;
	sv_auto(write_client_close) struct write_client writer = {0};
	for (int round = 0; round < 2; round++) {
		sv_each_repair_in(repair, worklist) {
			if (repair->change.verdict || *scan->run->cancelled ||
			    (round == 0 && !sv_is_container(sv_ref_of(repair->restoration.wanted))))
				continue;
			if (writer.summary != repair->summary)
				write_client_open(&writer, scan, job->client, repair->summary);
			send_one(repair, job->client, &writer);
		}
	}
}
