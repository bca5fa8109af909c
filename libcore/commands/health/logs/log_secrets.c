#include "commands/health/logs/log_secrets.h"

#include "base/encoding.h"
#include "base/text.h"
#include "desired/helm/releases.h"
#include "desired/source/secret_values.h"
#include "desired/source/summary_secrets.h"
#include "live/lookup.h"
#include "report/quote.h"

static void want(json_t *wanted, const char *namespace, const char *name)
{
	struct sv_ref ref = {"v1", "Secret", namespace, name};
	sv_auto_free char *key = sv_ref_key(ref);
	if (*name)
		json_object_set_new(wanted, key, sv_ref_to_json(ref));
}

/* env, envFrom, and volumes of every type: secretKeyRef, secretRef, nodePublishSecretRef... */
static void want_referred(json_t *wanted, const char *namespace, const json_t *spec)
{
	sv_json_each(item, spec)
		want_referred(wanted, namespace, item);
	sv_json_each_member(key, value, spec) {
		if (sv_equal(key, "secretName"))
			want(wanted, namespace, sv_json_text_peek(value));
		else if (sv_one_of(key, "secret", "secretKeyRef", "secretRef") ||
			 sv_ends(key, "SecretRef"))
			want(wanted, namespace, sv_text_at(value, "name"));
		want_referred(wanted, namespace, value);
	}
}

static void add_typed_passwords(struct sv_secrets *secrets, const json_t *containers)
{
	sv_json_each(container, containers) {
		sv_json_each(variable, sv_at(container, "env"))
			if (sv_value_is_password(sv_text_at(variable, "name"),
						 sv_at(variable, "value")))
				sv_secrets_add_leaves(secrets, sv_at(variable, "value"));
	}
}

/* A program picks values out of a mounted file, so each value in one is looked for too. */
static void add_live(struct sv_secrets *secrets, const json_t *secret)
{
	sv_secrets_add_object(secrets, secret);
	sv_auto(sv_tree_freep) struct sv_tree *files = sv_tree_new();
	sv_json_each_member(key, value, sv_at(secret, "data")) {
		sv_auto_buffer bytes = {0};
		sv_auto_error ignored = {0}; /* the value as a whole has been added */
		if (sv_base64_decode(&bytes, sv_json_text_peek(value), json_string_length(value),
				     &ignored))
			sv_tree_add(files, key, sv_buffer_peek(&bytes), bytes.length, &ignored);
	}
	sv_secrets_add_data(secrets, files);
}

static bool add_wanted(struct sv_secrets *secrets, struct sv_api *api, const json_t *wanted,
		       struct sv_error *err)
{
	size_t count = 0;
	sv_auto_free struct sv_lookup *all = sv_alloc(json_object_size(wanted), sizeof(*all));
	sv_auto_free struct sv_lookup **each = sv_alloc(json_object_size(wanted), sizeof(void *));
	sv_json_each_member(key, reference, wanted) {
		all[count].ref = sv_ref_from_json(reference);
		each[count] = &all[count];
		count++;
	}
	sv_live_find(api, each, count);
	bool read = true;
	for (size_t i = 0; i < count; i++) {
		if (all[i].live)
			add_live(secrets, all[i].live);
		else if (!sv_error_is_absence(&all[i].error))
			read = sv_fail_from(err, &all[i].error);
		sv_lookup_clear(&all[i]);
	}
	return read;
}

/* The Secrets that it deployed are read too: it may not render, or not as it did then. */
static void want_recorded(json_t *wanted, struct sv_job *job, const struct sv_summary *summary,
			  enum sv_feature feature)
{
	const json_t *recorded = sv_record_feature_peek(sv_job_record_peek(job), summary, feature);
	sv_json_each_member(key, object, sv_at(recorded, "objects"))
		if (sv_object_is_secret(object) && !sv_true_at(object, "local"))
			want(wanted, sv_text_at(object, "namespace"), sv_text_at(object, "name"));
}

static void want_given(json_t *wanted, struct sv_secrets *secrets, const json_t *pod)
{
	want_referred(wanted, sv_object_namespace(pod), sv_at(pod, "spec"));
	add_typed_passwords(secrets, sv_at(pod, "spec", "initContainers"));
	add_typed_passwords(secrets, sv_at(pod, "spec", "containers"));
}

static bool gather_in_member(struct sv_secrets *secrets, const struct sv_plane *plane,
			     struct sv_api *api, const json_t *pod, struct sv_error *err)
{
	sv_secrets_merge(secrets, plane->secrets);
	json_auto_t *given = json_object();
	want_given(given, secrets, pod);
	return add_wanted(secrets, api, given, err);
}

bool sv_log_secrets_gather(struct sv_secrets *secrets, struct sv_job *job,
			   const struct sv_summary *summary, struct sv_api *api, const json_t *pod,
			   struct sv_error *err)
{
	if (!summary)
		return gather_in_member(secrets, job->scan->karmada, api, pod, err);
	bool complete = false;
	sv_auto(sv_secrets_freep) struct sv_secrets *sources =
		sv_summary_secrets(job->scan->renderer, summary, &complete);
	if (!complete)
		return sv_fail(err, SV_SOURCE_MISSING, "a Secret of the profile cannot be read");
	sv_secrets_merge(secrets, sources);

	struct sv_api *remote = sv_client_api_peek(job->client, summary, err);
	if (!remote)
		return false;
	sv_auto(sv_releases_freep) struct sv_releases *releases = sv_releases_new(remote);
	sv_releases_expect(releases, summary);
	const struct sv_target target = {remote, sv_client_management_peek(job->client), releases,
					 SV_HELM_STORED};
	sv_secrets_add_deployed(secrets, job->scan->renderer, summary, &target);
	json_auto_t *deployed = json_object();
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		want_recorded(deployed, job, summary, feature);

	json_auto_t *given = json_object();
	want_given(api == remote ? deployed : given, secrets, pod);
	return add_wanted(secrets, remote, deployed, err) && add_wanted(secrets, api, given, err);
}
