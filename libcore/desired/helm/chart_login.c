/* registryCredentialsConfig: the Secrets that let helm into a repository or registry. */
#include "base/encoding.h"
#include "base/url.h"
#include "desired/helm/steps.h"
#include "desired/source/context.h"
#include "desired/source/download.h"
#include "desired/source/sources.h"
#include "doc/json_text.h"

static const struct sv_tree *read_secret(struct sv_pass *pass, const json_t *reference,
					 struct sv_error *err)
{
	struct sv_ref ref = sv_source_ref(reference);
	ref.kind = "Secret";
	const json_t *secret =
		sv_context_resolve(pass, &ref, err) ? sv_source_get_peek(pass, ref, err) : NULL;
	return secret ? sv_source_data_peek(pass, secret, err) : NULL;
}

static bool read_docker_entry(struct sv_pass *pass, const json_t *entry,
			      struct sv_chart_login *login, struct sv_error *err)
{
	login->username = sv_text_at(entry, "username");
	login->password = sv_text_at(entry, "password");
	const char *auth = sv_text_at(entry, "auth");
	if (!*auth)
		return true;
	sv_auto_buffer decoded = {0};
	if (!sv_base64_decode(&decoded, auth, strlen(auth), err))
		return false;
	char *pair = sv_pass_keep(pass, sv_buffer_take(&decoded));
	size_t length = strcspn(pair, ":");
	login->username = pair;
	login->password = pair + length + (pair[length] == ':');
	pair[length] = '\0';
	return true;
}

static bool read_docker_config(struct sv_pass *pass, const char *text, struct sv_chart_login *login,
			       struct sv_error *err)
{
	json_t *config = sv_json_parse(text, strlen(text), err);
	if (!config)
		return sv_fail(err, SV_INVALID, "its .dockerconfigjson is not JSON");
	sv_pass_keep_json(pass, config);
	const json_t *alias = NULL;
	sv_json_each_member(server, entry, sv_at(config, "auths")) {
		sv_auto_free char *host = sv_url_authority(server);
		if (*host && sv_equal(host, login->host))
			return read_docker_entry(pass, entry, login, err);
		if (!alias && sv_is_docker_hub(host) && sv_is_docker_hub(login->host))
			alias = entry;
	}
	if (!alias)
		return sv_fail(err, SV_INVALID, "its .dockerconfigjson has no entry for %s",
			       login->host);
	sv_pass_warn(pass,
		     "a chart's login is filed under another name of Docker Hub than %s, which "
		     "Sveltos may refuse; a Secret with a username and a password works with each",
		     login->host);
	return read_docker_entry(pass, alias, login, err);
}

static bool read_credentials(struct sv_pass *pass, const json_t *reference,
			     struct sv_chart_login *login, struct sv_error *err)
{
	const struct sv_tree *data = read_secret(pass, reference, err);
	if (!data)
		return false;
	login->username = sv_source_value_peek(data, "username");
	login->password = sv_source_value_peek(data, "password");
	const char *docker = sv_source_value_peek(data, ".dockerconfigjson");
	if (*docker && !read_docker_config(pass, docker, login, err))
		return false;
	return !*login->username == !*login->password ||
	       sv_fail(err, SV_INVALID, "it needs both a username and a password");
}

bool sv_chart_login_read(struct sv_pass *pass, const struct sv_wanted_release *release,
			 struct sv_chart_login *login, struct sv_error *err)
{
	const json_t *config = sv_at(release->entry, "registryCredentialsConfig");
	*login = (struct sv_chart_login){
		.username = "",
		.password = "",
		.authority = "",
		.host = sv_pass_keep(pass, sv_url_authority(release->repository)),
		.insecure = sv_true_at(config, "insecureSkipTLSVerify"),
		.plain_http = sv_true_at(config, "plainHTTP"),
		.pass_everywhere = sv_true_at(release->entry, "options", "passCredentialsAll"),
	};
	const json_t *credentials = sv_at(config, "credentials");
	if (json_is_object(credentials) && !read_credentials(pass, credentials, login, err))
		return sv_fail_within(err, "credentials %s", sv_text_at(credentials, "name"));
	if (!json_is_object(sv_at(config, "ca")))
		return true;
	const struct sv_tree *data = read_secret(pass, sv_at(config, "ca"), err);
	if (!data)
		return false;
	login->authority = sv_source_value_peek(data, "ca.crt");
	return *login->authority || sv_fail(err, SV_INVALID, "Secret %s has no key ca.crt",
					    sv_text_at(config, "ca", "name"));
}
