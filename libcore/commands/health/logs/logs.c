#include "commands/health/logs/logs.h"

#include "base/text.h"
#include "commands/health/logs/log_secrets.h"
#include "judge/readiness/pod.h"
#include "kube/transport/path.h"
#include "report/log_tail.h"

#define MOST_LOGS 30
/* More than is shown, so that a secret of several lines is seen whole. */
#define LINES_READ "100"
#define MOST_BYTES_READ ((size_t)1 << 20)

struct wanted_log {
	const struct sv_summary *summary;
	json_t *item; /* only the job of its cluster touches it */
	json_t *cause;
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

static bool read_log(struct sv_job *job, const struct wanted_log *wanted, struct sv_error *err)
{
	json_t *cause = wanted->cause;
	const char *container = sv_text_at(cause, "container");
	bool local = sv_at(cause, "deploymentType");
	struct sv_api *api = local ? sv_client_management_peek(job->client)
				   : sv_client_api_peek(job->client, wanted->summary, err);
	struct sv_ref ref = {"v1", "Pod", sv_text_at(cause, "object", "namespace"),
			     sv_text_at(cause, "pod")};
	json_auto_t *pod = api ? sv_api_get(api, ref, err) : NULL;
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets =
		job->scan->options.show_secrets ? NULL : sv_secrets_new();
	sv_auto_buffer text = {0};
	if (!pod ||
	    !fetch_log(api, pod, container, sv_container_has_crashed(pod, container), &text, err))
		return false;
	if (secrets && !sv_log_secrets_gather(secrets, job, wanted->summary, api, pod, err)) {
		sv_details_note(wanted->item,
				"the log of container %s is withheld, since it may quote a Secret "
				"that cannot be read (%s); --show-secrets shows it as it is",
				container, sv_code_reason_peek(err->code));
		return true;
	}
	json_t *lines = sv_log_tail(&text, text.length >= MOST_BYTES_READ, secrets);
	if (!json_array_size(lines))
		sv_details_note(wanted->item, "the log of container %s is empty", container);
	json_object_set_new(cause, "logs", lines);
	return true;
}

static void read_logs(struct sv_job *job)
{
	const struct wanted_logs *logs = job->context;
	for (const struct wanted_log *wanted = job->item;
	     wanted < logs->all + logs->count && wanted->summary->cluster == job->cluster;
	     wanted++) {
		sv_auto_error err = {0};
		if (read_log(job, wanted, &err))
			continue;
		const char *why = err.code == SV_NOT_FOUND ? "its pod is gone"
				  : err.code == SV_FORBIDDEN
					  ? "Forbidden: it needs get on pods and "
					    "pods/log"
				  : err.code == SV_REJECTED ? "the node does not have it"
							    : sv_code_reason_peek(err.code);
		sv_details_note(wanted->item, "the log of container %s could not be read (%s)",
				sv_text_at(wanted->cause, "container"), why);
	}
}

/* One crash on 300 clusters must not use up the limit: each profile's container gets a turn. */
static size_t rank_of(json_t *seen, const struct sv_finding *finding, const json_t *cause)
{
	sv_auto_free char *object = sv_ref_key(sv_ref_from_json(sv_at(cause, "object")));
	sv_auto_free char *key = sv_format("%s %s", finding->place.profile, object);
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
			if (!sv_at(cause, "container"))
				continue;
			containers++;
			const struct sv_summary *summary =
				sv_fleet_summary_peek(scan->fleet, finding->place.object.namespace,
						      finding->place.object.name);
			if (rank_of(seen, finding, cause) == rank && summary &&
			    logs->count < MOST_LOGS)
				logs->all[logs->count++] =
					(struct wanted_log){summary, finding->details, cause};
		}
	}
	return containers - logs->count;
}

static int compare_clusters(const void *left, const void *right)
{
	const struct wanted_log *ours = left, *theirs = right;
	struct sv_place one = sv_place_summary(ours->summary);
	struct sv_place other = sv_place_summary(theirs->summary);
	int order = sv_place_compare(&one, &other, SV_WHOLE_PLACE);
	return order ? order
		     : strcmp(sv_text_at(ours->cause, "pod"), sv_text_at(theirs->cause, "pod"));
}

static void read_chosen(struct sv_scan *scan, struct wanted_logs *logs)
{
	qsort(logs->all, logs->count, sizeof(*logs->all), compare_clusters);
	struct sv_tasks tasks = {0};
	for (size_t i = 0; i < logs->count; i++)
		if (!i || logs->all[i].summary->cluster != logs->all[i - 1].summary->cluster)
			sv_tasks_add(&tasks, logs->all[i].summary->cluster, &logs->all[i]);
	sv_scan_each(scan, tasks, (struct sv_work){read_logs, logs});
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
