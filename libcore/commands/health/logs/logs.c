#include "commands/health/logs/logs.h"

#include "base/text.h"
#include "commands/health/logs/log_secrets.h"
#include "judge/readiness/census.h"
#include "judge/readiness/pod.h"
#include "judge/readiness/readiness.h"
#include "karmada/evidence/revision.h"
#include "kube/transport/path.h"
#include "report/log_tail.h"
#include "scan/members.h"

#define MOST_LOGS 30
/* More than is shown, so that a secret of several lines is seen whole. */
#define LINES_READ "100"
#define MOST_BYTES_READ ((size_t)1 << 20)

/* The item of a Karmada binding spans clusters, so a job writes only to `cause` and `note`. */
struct wanted_log {
	const struct sv_cluster *cluster;
	const struct sv_summary *summary; /* NULL in a member of Karmada */
	json_t *item;
	json_t *cause;
	char *note;
};

/* Those of one cluster are adjacent. */
struct wanted_logs {
	struct wanted_log all[MOST_LOGS];
	size_t count;
};

static bool fetch_log(struct sv_api *api, const json_t *pod, const char *container, bool previous,
		      struct sv_buffer *text, struct sv_error *err)
{
	const struct sv_kind *kind = sv_api_kind_peek(api, "v1", "Pod", err);
	if (!kind)
		return false;
	sv_auto_free char *limit = sv_format("%zu", MOST_BYTES_READ);
	sv_auto_buffer path = {0};
	sv_path_add_collection(&path, kind, sv_object_namespace(pod));
	sv_path_add_segment(&path, sv_object_name(pod));
	sv_path_add_segment(&path, "log");
	sv_path_add_query(&path, "container", container);
	sv_path_add_query(&path, "previous", previous ? "true" : NULL);
	sv_path_add_query(&path, "tailLines", LINES_READ);
	sv_path_add_query(&path, "limitBytes", limit);
	return sv_api_fetch(api, path.data, text, err);
}

static void count_pod(void *census, json_t *pod)
{
	sv_census_add(census, pod);
}

/* Karmada's control plane knows of no pods, so the one at fault is sought in the member. */
static bool find_culprit(struct sv_job *job, struct sv_api *api, const struct wanted_log *wanted,
			 struct sv_readiness *state, struct sv_error *err)
{
	int64_t now = sv_run_now(job->scan->run);
	json_auto_t *workload =
		sv_api_get(api, sv_ref_from_json(sv_at(wanted->item, "template")), err);
	if (!workload)
		return false;
	*state = sv_readiness_of(workload, now);
	sv_auto(sv_census_freep) struct sv_census *census =
		state->needs & SV_NEEDS_PODS ? sv_census_new(workload, now) : NULL;
	if (census) {
		sv_auto_free char *labels = sv_census_selector(census);
		sv_auto(sv_list_clear) struct sv_list pods = {"v1",
							      "Pod",
							      sv_object_namespace(workload),
							      sv_or(labels, NULL),
							      .skip_managed_fields = true,
							      .each = count_pod,
							      .context = census};
		if (!sv_api_list(api, &pods, 1))
			return sv_fail_from(err, &pods.error);
		sv_readiness_weigh_pods(state, census, true);
	}
	if (!state->pod && sv_object_is(workload, "", "Pod"))
		state->pod = json_incref(workload);
	json_object_set_new(wanted->cause, "object", sv_ref_to_json(sv_ref_of(workload)));
	sv_json_set_text(wanted->cause, "pod", sv_object_name(state->pod));
	sv_json_set_text(wanted->cause, "container", state->container);
	return true;
}

static char *log_name(const struct wanted_log *wanted)
{
	const char *container = sv_text_at(wanted->cause, "container");
	if (wanted->summary)
		return sv_format("the log of container %s", container);
	return *container ? sv_format("the log of container %s in %s", container,
				      wanted->cluster->name)
			  : sv_format("the state of its pods in %s", wanted->cluster->name);
}

/* `why` is what is wrong with the pod, if the cause does not say that already. */
static bool read_pod(struct sv_job *job, struct sv_api *api, struct wanted_log *wanted,
		     const json_t *pod, const char *why, struct sv_error *err)
{
	const char *container = sv_text_at(wanted->cause, "container");
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets =
		job->scan->options.show_secrets ? NULL : sv_secrets_new();
	sv_auto_buffer text = {0};
	if (*container &&
	    !fetch_log(api, pod, container, sv_container_has_crashed(pod, container), &text, err))
		return false;
	sv_auto_free char *name = log_name(wanted);
	if (secrets && !sv_log_secrets_gather(secrets, job, wanted->summary, api, pod, err)) {
		wanted->note =
			sv_format("%s is withheld, since it may quote a Secret that cannot be "
				  "read (%s); --show-secrets shows it as it is",
				  name, sv_code_reason_peek(err->code));
		return true;
	}
	if (*container)
		json_object_set_new(wanted->cause, "logs",
				    sv_log_tail(&text, text.length >= MOST_BYTES_READ, secrets));
	sv_auto_free char *shown = *why ? sv_secrets_scrub_text(secrets, why) : NULL;
	if (shown)
		wanted->note = sv_format("in %s, %s", wanted->cluster->name, shown);
	else if (!json_array_size(sv_at(wanted->cause, "logs")))
		wanted->note = sv_format("%s is empty", name);
	return true;
}

static bool read_in_member(struct sv_job *job, struct wanted_log *wanted, struct sv_error *err)
{
	struct sv_api *api = sv_job_api_peek(job, err);
	sv_auto_readiness state = {SV_HEALTHY};
	if (!api || !find_culprit(job, api, wanted, &state, err))
		return false;
	if (state.pod)
		return read_pod(job, api, wanted, state.pod, sv_buffer_peek(&state.why), err);
	wanted->note = sv_format("no pod in %s is at fault, so there is no log to show",
				 wanted->cluster->name);
	return true;
}

static bool read_for_summary(struct sv_job *job, struct wanted_log *wanted, struct sv_error *err)
{
	const json_t *cause = wanted->cause;
	struct sv_api *api = sv_at(cause, "deploymentType")
				     ? sv_client_management_peek(job->client)
				     : sv_client_api_peek(job->client, wanted->summary, err);
	struct sv_ref ref = {"v1", "Pod", sv_text_at(cause, "object", "namespace"),
			     sv_text_at(cause, "pod")};
	json_auto_t *pod = api ? sv_api_get(api, ref, err) : NULL;
	return pod && read_pod(job, api, wanted, pod, "", err);
}

static const char *excuse_peek(const struct wanted_log *wanted, enum sv_code code)
{
	if (code == SV_NOT_FOUND)
		return sv_at(wanted->cause, "pod") ? "its pod is gone" : "the workload is gone";
	if (code == SV_FORBIDDEN)
		return wanted->summary
			       ? "Forbidden: it needs get on pods and pods/log"
			       : "Forbidden: it needs get on clusters/proxy and, in the member, "
				 "get on the workload and pods/log, and list on pods";
	return code == SV_REJECTED ? "the node does not have it" : sv_code_reason_peek(code);
}

static void read_logs(struct sv_job *job)
{
	struct wanted_logs *logs = job->context;
	for (struct wanted_log *wanted = job->item;
	     wanted < logs->all + logs->count && wanted->cluster == job->cluster; wanted++) {
		sv_auto_error err = {0};
		if (wanted->summary ? read_for_summary(job, wanted, &err)
				    : read_in_member(job, wanted, &err))
			continue;
		sv_auto_free char *name = log_name(wanted);
		wanted->note =
			sv_format("%s could not be read (%s)", name, excuse_peek(wanted, err.code));
	}
}

static bool is_of_karmada(const struct sv_finding *finding)
{
	return sv_equal(finding->place.cluster_type, SV_MEMBER_TYPE);
}

static bool has_log(const struct sv_finding *finding, const json_t *cause)
{
	if (!is_of_karmada(finding))
		return sv_at(cause, "container");
	return sv_starts(sv_text_at(cause, "reason"), "Workload") &&
	       sv_kind_has_pods(sv_ref_from_json(sv_at(finding->details, "template")));
}

/* Its `cluster` is NULL when that is not known. */
static struct wanted_log locate(const struct sv_scan *scan, const struct sv_finding *finding,
				json_t *cause)
{
	struct sv_ref binding = finding->place.object;
	struct wanted_log wanted = {.item = finding->details, .cause = cause};
	if (is_of_karmada(finding))
		wanted.cluster = sv_members_find_peek(&scan->members, sv_text_at(cause, "cluster"));
	else if ((wanted.summary =
			  sv_fleet_summary_peek(scan->fleet, binding.namespace, binding.name)))
		wanted.cluster = wanted.summary->cluster;
	return wanted;
}

/* One crash on 300 clusters must not use up the limit: each profile's container gets a turn. */
static size_t rank_of(json_t *seen, const struct sv_finding *finding, const json_t *cause)
{
	sv_auto_free char *object =
		sv_ref_key(is_of_karmada(finding) ? finding->place.object
						  : sv_ref_from_json(sv_at(cause, "object")));
	sv_auto_free char *key = sv_format("%s %s", sv_or(finding->place.profile, ""), object);
	json_int_t rank = sv_integer_at(seen, key);
	json_object_set_new(seen, key, json_integer(rank + 1));
	return (size_t)rank;
}

/* Adds the containers that are the `rank`th with their trouble, and counts those left out. */
static size_t choose(const struct sv_scan *scan, struct sv_finding_list list, size_t rank,
		     struct wanted_logs *logs)
{
	json_auto_t *seen = json_object();
	size_t containers = 0;
	sv_each_finding(finding, list) {
		sv_json_each(cause, sv_at(finding->details, "causes")) {
			if (!has_log(finding, cause))
				continue;
			containers++;
			struct wanted_log wanted = locate(scan, finding, cause);
			if (rank_of(seen, finding, cause) == rank && wanted.cluster &&
			    logs->count < MOST_LOGS)
				logs->all[logs->count++] = wanted;
		}
	}
	return containers - logs->count;
}

static int compare_clusters(const void *left, const void *right)
{
	const struct wanted_log *ours = left, *theirs = right;
	struct sv_place one = sv_place_cluster(ours->cluster);
	struct sv_place other = sv_place_cluster(theirs->cluster);
	int order = sv_place_compare(&one, &other, SV_WHOLE_PLACE);
	return order ? order
		     : strcmp(sv_text_at(ours->cause, "pod"), sv_text_at(theirs->cause, "pod"));
}

static void read_chosen(struct sv_scan *scan, struct wanted_logs *logs)
{
	qsort(logs->all, logs->count, sizeof(*logs->all), compare_clusters);
	struct sv_tasks tasks = {0};
	for (size_t i = 0; i < logs->count; i++)
		if (!i || logs->all[i].cluster != logs->all[i - 1].cluster)
			sv_tasks_add(&tasks, logs->all[i].cluster, &logs->all[i]);
	sv_scan_each(scan, tasks, (struct sv_work){read_logs, logs});
	for (struct wanted_log *wanted = logs->all; wanted < logs->all + logs->count; wanted++) {
		if (wanted->note)
			sv_details_note(wanted->item, "%s", wanted->note);
		free(wanted->note);
	}
}

static void find_ways_into_members(struct sv_scan *scan, struct sv_findings *findings)
{
	sv_auto_error err = {0};
	if (scan->karmada && scan->karmada->installed &&
	    !sv_scan_load_members(scan, scan->extent, NULL, &err))
		sv_findings_note(findings, SV_NO_PLACE, "no logs are shown: %s", err.text);
}

void sv_health_add_logs(struct sv_scan *scan, struct sv_findings *findings)
{
	if (scan->options.from || scan->options.shallow) {
		sv_findings_note(findings, SV_NO_PLACE, "no logs are shown, since %s",
				 scan->options.from ? "a snapshot holds none"
						    : "the managed clusters were not read");
		return;
	}
	if (!scan->fleet || *scan->run->cancelled)
		return;
	find_ways_into_members(scan, findings);
	sv_auto_finding_list list = sv_findings_list(findings);
	struct wanted_logs logs = {0};
	size_t left_out = choose(scan, list, 0, &logs);
	for (size_t rank = 1; left_out && rank < MOST_LOGS && logs.count < MOST_LOGS; rank++)
		left_out = choose(scan, list, rank, &logs);
	if (!logs.count)
		return;
	read_chosen(scan, &logs);
	if (left_out)
		sv_findings_note(findings, SV_NO_PLACE,
				 "the logs of %zu more containers were not read; select fewer "
				 "clusters or profiles with -c or -p",
				 left_out);
	for (size_t i = 0; i < list.count; i++)
		sv_findings_set_details(findings, i, list.all[i].details);
}
