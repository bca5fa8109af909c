#include "desired/source/contact.h"

#include <ctype.h>

#include "desired/source/context.h"
#include "desired/source/sources.h"
#include "doc/json_text.h"
#include "fleet/names.h"
#include "fleet/spec.h"

#define LOGIN "registryCredentialsConfig"

static const char *const address_fields[] = {
	"repositoryURL", "repositoryName", "chartName", "chartVersion", LOGIN, "options"};

/* What a chart's entry would send, and where. */
struct chart_request {
	const json_t *entry;
	const json_t *shaped; /* see sv_chart_shaped_fields() */
	char *login;          /* the Secret, if it is one of the cluster's */
	char *authority;      /* likewise */
	bool has_own_authority;
};

static bool is_all_live(const struct sv_pass *pass)
{
	const struct sv_renderer_options *options = &pass->renderer->options;
	return !options->from_snapshot &&
	       (pass->unproposed || !sv_cache_has_overlay(options->cache));
}

bool sv_contact_check_remote(const struct sv_renderer *renderer, struct sv_error *err)
{
	return renderer->options.allow_remote ||
	       sv_fail(err, SV_NO_ACCESS,
		       "an address that cluster content names is fetched only with --allow-remote");
}

bool sv_contact_check_artifact(struct sv_pass *pass, const json_t *source, bool proxied,
			       struct sv_error *err)
{
	const struct sv_renderer_options *options = &pass->renderer->options;
	if (options->allow_remote || is_all_live(pass) || (options->from_snapshot && proxied))
		return true;
	sv_auto_error ignored = {0};
	struct sv_ref ref = sv_ref_of(source);
	ref.api_version = SV_FLUX_ANY_VERSION;
	const json_t *live = options->from_snapshot
				     ? NULL
				     : sv_cache_get_live_peek(options->cache, ref, &ignored);
	return sv_json_equal(sv_at(source, "status", "artifact", "url"),
			     sv_at(live, "status", "artifact", "url")) ||
	       sv_fail(err, SV_NO_ACCESS,
		       "only a file or a snapshot names its artifact, which is then fetched only "
		       "with --allow-remote");
}

/* One field at a time, so that the failure of another hides nothing. NULL when it fails. */
static const json_t *rendered_peek(struct sv_pass *pass, const json_t *written, const char *field)
{
	json_auto_t *part = json_pack("{so*}", field, json_deep_copy(sv_at(written, field)));
	sv_auto_error ignored = {0};
	return sv_at(sv_context_render_entry_peek(pass, part, &ignored), field);
}

json_t *sv_chart_shaped_fields(struct sv_pass *pass, const json_t *entry, const json_t *written)
{
	static const char *const fields[] = {"repositoryURL", "chartName", "chartVersion",
					     "releaseName", "releaseNamespace"};
	json_t *shaped = json_object();
	sv_auto_pass decoy = sv_pass_begin(pass->renderer, pass->summary);
	decoy.decoy_of = pass->desired;
	decoy.unproposed = pass->unproposed;
	for (size_t i = 0; pass->sees_secret && i < SV_COUNT(fields); i++) {
		const json_t *value = sv_at(entry, fields[i]);
		if (!sv_json_equal(value, rendered_peek(&decoy, written, fields[i])))
			json_object_set_new(shaped, fields[i], json_deep_copy(value));
	}
	return shaped;
}

json_t *sv_chart_address(struct sv_pass *pass, const json_t *written)
{
	json_t *address = json_object();
	for (size_t i = 0; i < SV_COUNT(address_fields); i++)
		json_object_set_new(
			address, address_fields[i],
			json_deep_copy(rendered_peek(pass, written, address_fields[i])));
	return address;
}

/* Judged from the text: it calls no resource function, and uses nothing of "." but .Cluster. */
static bool reads_only_the_cluster(const char *template)
{
	const char *at = strstr(template, "{{");
	if (sv_contains(at, "Resource") || sv_contains(at, "Field") || sv_contains(at, "copy"))
		return false;
	for (; at && *at; at++) {
		bool starts_path =
			*at == '.' && !isalnum((unsigned char)at[-1]) && !strchr(")}_", at[-1]);
		if ((starts_path && !sv_starts(at, ".Cluster")) ||
		    (*at == '$' && !isalpha((unsigned char)at[1])))
			return false;
	}
	return true;
}

/* An address that equals the decoy's may still have been chosen by a test of a Secret's value. */
static bool may_read_secrets(const struct sv_pass *pass, const json_t *written)
{
	for (size_t i = 0; pass->sees_secret && i < SV_COUNT(address_fields); i++) {
		const json_t *field = sv_at(written, address_fields[i]);
		sv_auto_free char *text = field ? sv_json_dump(field, SV_JSON_PLAIN) : sv_copy("");
		if (!reads_only_the_cluster(text))
			return true;
	}
	return false;
}

/* sv_ref_key() of the Secret that a reference names. NULL for none, and for a proposed one. */
static char *cluster_secret(struct sv_pass *pass, const json_t *reference)
{
	struct sv_ref ref = sv_source_ref(reference);
	ref.kind = "Secret";
	sv_auto_error ignored = {0}; /* whoever reads it meets the same failure */
	if (!json_is_object(reference) || !sv_context_resolve(pass, &ref, &ignored) ||
	    (!pass->unproposed && sv_cache_overlays(pass->renderer->options.cache, ref)))
		return NULL;
	return sv_ref_key(ref);
}

/* Compared as written, since parsers disagree on the host of a malformed URL. */
static bool have_same_host(const char *url, const char *other)
{
	const char *separator = strstr(url, "://");
	const char *host = separator ? separator + strlen("://") : url;
	size_t length = (size_t)(host - url) + strcspn(host, "/");
	return strncmp(url, other, length) == 0 && (!other[length] || other[length] == '/');
}

static bool is_laxer(const json_t *config, const json_t *live, const char *key)
{
	return sv_true_at(config, key) && !sv_true_at(live, key);
}

static bool sends_same_login(struct sv_pass *live, const json_t *written,
			     const struct chart_request *request)
{
	const json_t *config = rendered_peek(live, written, LOGIN);
	const json_t *asked = sv_at(request->entry, LOGIN);
	sv_auto_free char *login = cluster_secret(live, sv_at(config, "credentials"));
	sv_auto_free char *authority = cluster_secret(live, sv_at(config, "ca"));
	return sv_equal(login, request->login) && !request->has_own_authority &&
	       (!request->authority || sv_equal(authority, request->authority)) &&
	       !is_laxer(asked, config, "insecureSkipTLSVerify") &&
	       !is_laxer(asked, config, "plainHTTP") &&
	       !is_laxer(sv_at(request->entry, "options"), sv_at(written, "options"),
			 "passCredentialsAll");
}

static bool covers(struct sv_pass *live, const json_t *written, const struct chart_request *request)
{
	const char *url = sv_json_text_peek(rendered_peek(live, written, "repositoryURL"));
	const char *asked = sv_text_at(request->entry, "repositoryURL");
	if (!*url || !have_same_host(url, asked) ||
	    (json_object_size(request->shaped) && !sv_equal(url, asked)))
		return false;
	sv_json_each_member(field, value, request->shaped)
		if (!sv_json_equal(value, rendered_peek(live, written, field)))
			return false;
	return !request->login || sends_same_login(live, written, request);
}

/* Its templates see the live cluster, since a proposal may set the labels that they read. */
static bool profile_covers(const struct sv_pass *pass, const json_t *profile,
			   const struct chart_request *request)
{
	struct sv_management_cache *cache = pass->renderer->options.cache;
	struct sv_cluster cluster = *pass->cluster;
	sv_auto_error ignored = {0};
	if (cluster.object && sv_cache_overlays(cache, sv_ref_of(cluster.object)))
		cluster.object = (json_t *)sv_cache_get_live_peek(cache, sv_ref_of(cluster.object),
								  &ignored);
	json_auto_t *spec = sv_spec_of_profile(profile);
	sv_auto_pass live = sv_pass_begin(pass->renderer, pass->summary);
	live.unproposed = true;
	live.cluster = &cluster;
	live.spec = spec;
	sv_json_each(written, sv_spec_entries_peek(spec, SV_FEATURE_HELM))
		if (covers(&live, written, request))
			return true;
	return false;
}

/* A failed list is no error: the profiles that it would have shown just allow nothing. */
static bool make_live_profiles(const void *input, struct sv_made *made, struct sv_error *err)
{
	(void)err;
	const struct sv_renderer *renderer = input;
	struct sv_list lists[] = {
		{SV_CONFIG_API, "ClusterProfile", .skip_managed_fields = true},
		{SV_CONFIG_API, "Profile", .skip_managed_fields = true},
	};
	sv_auto_lease lease = sv_cache_lease(renderer->options.cache);
	sv_api_list(lease.api, lists, SV_COUNT(lists));
	json_t *profiles = json_array();
	for (size_t i = 0; i < SV_COUNT(lists); i++) {
		sv_json_each(profile, lists[i].items)
			if (sv_at(profile, "spec", "helmCharts"))
				json_array_append(profiles, profile);
		sv_list_clear(&lists[i]);
	}
	return sv_made_json(made, profiles, 0);
}

static bool live_profile_covers(struct sv_pass *pass, const struct chart_request *request)
{
	if (pass->renderer->options.from_snapshot)
		return false;
	const struct sv_profile *own = pass->summary->profile;
	sv_auto_error ignored = {0};
	const json_t *profile = sv_cache_get_live_peek(
		pass->renderer->options.cache,
		(struct sv_ref){SV_CONFIG_API, own->kind, own->namespace, own->name}, &ignored);
	if (profile && profile_covers(pass, profile, request))
		return true;
	const json_t *profiles = sv_pass_once(pass, SV_INPUTS("live profiles"), make_live_profiles,
					      pass->renderer, &ignored);
	sv_json_each(other, profiles)
		if (profile_covers(pass, other, request))
			return true;
	return false;
}

bool sv_contact_check_chart(struct sv_pass *pass, const json_t *entry, const json_t *written,
			    struct sv_error *err)
{
	if (pass->renderer->options.allow_remote || is_all_live(pass))
		return true;
	json_auto_t *shaped = sv_chart_shaped_fields(pass, entry, written);
	json_object_del(shaped, "releaseName");
	json_object_del(shaped, "releaseNamespace");
	sv_auto_free char *login = cluster_secret(pass, sv_at(entry, LOGIN, "credentials"));
	sv_auto_free char *authority = cluster_secret(pass, sv_at(entry, LOGIN, "ca"));
	const struct chart_request request = {entry, shaped, login, authority,
					      !authority &&
						      json_is_object(sv_at(entry, LOGIN, "ca"))};
	bool secret = json_object_size(shaped) || may_read_secrets(pass, written) ||
		      pass->renderer->options.overlay_saw_secret;
	if ((!login && !secret) || live_profile_covers(pass, &request))
		return true;
	if (secret)
		return sv_fail(
			err, SV_NO_ACCESS,
			"a Secret may have shaped the chart's address, and no live profile has "
			"that address; if you trust it with the Secret, pass --allow-remote");
	return sv_fail(
		err, SV_NO_ACCESS,
		"no live profile sends the login in Secret %s to this repository in this way; "
		"if you trust the repository with it, pass --allow-remote",
		sv_text_at(entry, LOGIN, "credentials", "name"));
}
