/* Gets a chart: through `helm pull`, once for the whole run, or out of a Flux source. */
#include "base/encoding.h"
#include "base/file.h"
#include "base/url.h"
#include "desired/files/tools.h"
#include "desired/helm/steps.h"
#include "desired/source/context.h"
#include "desired/source/download.h"
#include "desired/source/flux.h"
#include "doc/json_text.h"

#define ARCHIVE "chart.tgz"
#define ARCHIVE_LIMIT ((size_t)64 << 20)
#define PRIVATE 0600
#define OPTIONAL_TIMEOUT_MS 20000

struct download {
	struct sv_pass *pass;
	const char *repository;
	const char *chart;
	const char *version;
	long timeout_ms;
	struct sv_chart_login login;
	const char *settings; /* the login and repository, for keys */
};

static void chart_free(void *value)
{
	struct sv_chart *chart = value;
	sv_tree_free(chart->files);
	free(chart->version);
	json_decref(chart->defaults);
	free(chart);
}

static bool write_private(const char *directory, const char *name, const char *text,
			  struct sv_error *err)
{
	sv_auto_free char *path = sv_format("%s/%s", directory, name);
	return sv_file_write(path, text, strlen(text), PRIVATE, err);
}

static json_t *repository_file(const struct download *download, const char *directory)
{
	const struct sv_chart_login *login = &download->login;
	json_t *entry = json_pack("{sssbsb}", "name", "repository", "insecure_skip_tls_verify",
				  login->insecure, "pass_credentials_all", login->pass_everywhere);
	sv_json_set_text(entry, "url", download->repository);
	sv_json_set_text(entry, "username", login->username);
	sv_json_set_text(entry, "password", login->password);
	if (*login->authority)
		json_object_set_new(entry, "caFile", sv_json_format("%s/ca.crt", directory));
	return json_pack("{s[o]}", "repositories", entry);
}

static json_t *registry_file(const struct sv_chart_login *login)
{
	json_t *file = json_object();
	json_t *logins = sv_json_ensure_object_peek(file, "auths");
	sv_auto_free char *pair = sv_format("%s:%s", login->username, login->password);
	sv_auto_free char *auth = sv_base64_encode(pair, strlen(pair));
	/* With no entry at all, helm would turn to the user's credential helpers. */
	json_t *entry = sv_json_ensure_object_peek(logins, login->host);
	sv_json_set_text(entry, "auth", *login->username ? auth : "");
	if (sv_is_docker_hub(login->host))
		json_object_set(logins, SV_DOCKER_HUB_LOGIN, entry);
	return file;
}

/* Credentials reach helm in private files, which go with the directory as soon as it ends. */
static bool run_helm(const struct download *download, const char *directory, json_t *arguments,
		     struct sv_error *err)
{
	json_auto_t *repositories = repository_file(download, directory);
	json_auto_t *registries = registry_file(&download->login);
	sv_auto_free char *repository_text = sv_json_dump(repositories, SV_JSON_PLAIN);
	sv_auto_free char *registry_text = sv_json_dump(registries, SV_JSON_PLAIN);
	if (!write_private(directory, "repositories.yaml", repository_text, err) ||
	    !write_private(directory, "registry.json", registry_text, err) ||
	    (*download->login.authority &&
	     !write_private(directory, "ca.crt", download->login.authority, err)))
		return false;
	json_array_insert_new(
		arguments, 2,
		sv_json_format("--repository-config=%s/repositories.yaml", directory));
	json_array_insert_new(arguments, 2,
			      sv_json_format("--registry-config=%s/registry.json", directory));
	struct sv_tool_call call = {arguments, directory, .timeout_ms = download->timeout_ms};
	sv_auto_free char *output = sv_tools_run(download->pass->renderer->tools, call, err);
	if (output)
		return true;
	sv_auto(sv_secrets_freep) struct sv_secrets *login = sv_secrets_new();
	sv_secrets_add(login, download->login.password, strlen(download->login.password));
	sv_auto_free char *cause = sv_secrets_scrub_text(login, err->text);
	return sv_fail(err, err->code, "%s", cause);
}

static void discard_index(void *value)
{
	char *directory = value;
	sv_directory_discard(&directory);
}

static bool make_index(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct download *download = input;
	sv_auto(sv_directory_discard) char *directory = sv_directory_temporary(err);
	*made = (struct sv_made){directory ? sv_directory_temporary(err) : NULL, discard_index};
	if (!made->value)
		return false;
	json_auto_t *arguments =
		json_pack("[ssso]", "helm", "repo", "update",
			  sv_json_format("--repository-cache=%s", (const char *)made->value));
	if (!run_helm(download, directory, arguments, err) && err->code != SV_RENDER_FAILED)
		return false;
	/* Helm 3 ends well even when the update failed. */
	sv_auto_free char *index = sv_format("%s/repository-index.yaml", (const char *)made->value);
	if (sv_file_exists(index) && err->code == SV_OK)
		return true;
	sv_auto_free char *what = sv_url_describe(download->repository);
	return sv_fail(err, SV_UNREACHABLE,
		       "cannot read the index of chart repository %s%s%s; check its address, "
		       "certificate and login",
		       what, err->text ? ": " : "", sv_or(err->text, ""));
}

static bool add_source(const struct download *download, const char *directory, json_t *arguments,
		       struct sv_error *err)
{
	const struct sv_chart_login *login = &download->login;
	/* In a repository's entry, this holds for the index alone. */
	if (login->insecure)
		json_array_append_new(arguments, json_string("--insecure-skip-tls-verify"));
	if (!sv_starts(download->repository, "oci://")) {
		const char *cache =
			sv_pass_once(download->pass, SV_INPUTS("index", download->settings),
				     make_index, download, err);
		if (!cache)
			return false;
		json_array_append_new(arguments, sv_json_format("--repository-cache=%s", cache));
		json_array_append_new(arguments, sv_json_format("repository/%s", download->chart));
		return true;
	}
	if (login->plain_http)
		json_array_append_new(arguments, json_string("--plain-http"));
	if (*login->authority)
		json_array_append_new(arguments, sv_json_format("--ca-file=%s/ca.crt", directory));
	sv_auto_free char *registry = sv_url_describe(download->repository);
	json_array_append_new(arguments,
			      sv_json_format("%s%s%s", registry,
					     sv_ends(registry, "/") || !*download->chart ? "" : "/",
					     download->chart));
	return true;
}

static bool take_archive(void *context, struct sv_walk_entry *entry, struct sv_error *err)
{
	sv_auto_buffer bytes = {0};
	return entry->type != SV_WALK_FILE ||
	       (sv_file_read(entry->path, ARCHIVE_LIMIT, &bytes, err) &&
		sv_tree_add(context, ARCHIVE, sv_buffer_peek(&bytes), bytes.length, err));
}

/* Helm ends alike when the repository lacks the chart and when it does not answer. */
static bool pull(const struct download *download, const char *directory, json_t *arguments,
		 struct sv_error *err)
{
	if (run_helm(download, directory, arguments, err))
		return true;
	const char *said = err->text;
	bool absent = sv_starts(download->repository, "oci://")
			      ? sv_ends(said, ": not found") || sv_contains(said, "name unknown") ||
					sv_contains(said, "locate a version matching") ||
					sv_contains(said, "improper constraint")
			      : sv_contains(said, "not found in repository index");
	if (err->code == SV_RENDER_FAILED && !absent)
		err->code = SV_IO;
	return false;
}

static bool make_download(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct download *download = input;
	sv_auto(sv_directory_discard) char *directory = sv_directory_temporary(err);
	if (!directory)
		return false;
	sv_auto_free char *destination = sv_format("%s/pulled", directory);
	json_auto_t *arguments =
		json_pack("[ssoo]", "helm", "pull", sv_json_format("--destination=%s", destination),
			  sv_json_format("--version=%s", download->version));
	struct sv_chart *chart = sv_alloc(1, sizeof(*chart));
	chart->files = sv_tree_new();
	*made = (struct sv_made){chart, chart_free};
	if (!sv_directory_make(destination, err) ||
	    !add_source(download, directory, arguments, err) ||
	    !pull(download, directory, arguments, err) ||
	    !sv_directory_walk(destination, take_archive, chart->files, err))
		return false;
	sv_tree_seal(chart->files);
	return sv_chart_inspect(sv_tree_below(chart->files, ""), chart, err);
}

/* Then a repository that does not answer must not hold up the command. */
static bool is_optional(const struct sv_pass *pass, const struct sv_wanted_release *release)
{
	return pass->target->charts_optional ||
	       (release->has_stored_objects && pass->target->helm != SV_HELM_RENDERED);
}

static bool locate_in_repository(struct sv_pass *pass, const struct sv_wanted_release *release,
				 struct sv_chart_place *place, struct sv_error *err)
{
	sv_auto_url url = {0};
	if (!sv_starts(release->repository, "oci://") &&
	    !sv_url_parse(&url, release->repository, err))
		return sv_fail_within(err, "repositoryURL");
	struct download download = {pass, release->repository, release->chart, release->version,
				    is_optional(pass, release) ? OPTIONAL_TIMEOUT_MS : 0};
	sv_auto_free char *prefix = sv_format("%s/", sv_text_at(release->entry, "repositoryName"));
	if (sv_starts(download.chart, prefix))
		download.chart += strlen(prefix);
	if (!*download.chart)
		return sv_fail(err, SV_INVALID, "it has no chartName");
	const struct sv_chart_login *login = &download.login;
	if (!sv_chart_login_read(pass, release, &download.login, err))
		return false;
	sv_auto_free char *settings =
		sv_format("%ld %d%d%d %zu %zu %zu %s%s%s%s", download.timeout_ms, login->insecure,
			  login->plain_http, login->pass_everywhere, strlen(login->username),
			  strlen(login->password), strlen(login->authority), login->username,
			  login->password, login->authority, release->repository);
	download.settings = settings;
	place->chart =
		sv_pass_once(pass, SV_INPUTS("chart", settings, download.chart, download.version),
			     make_download, &download, err);
	place->tree = place->chart ? place->chart->files : NULL;
	place->path = ARCHIVE;
	return place->chart != NULL;
}

static bool make_inspection(const void *input, struct sv_made *made, struct sv_error *err)
{
	*made = (struct sv_made){sv_alloc(1, sizeof(struct sv_chart)), chart_free, 1};
	return sv_chart_inspect(*(const struct sv_files *)input, made->value, err);
}

static bool locate_in_tree(struct sv_pass *pass, const char *path, struct sv_chart_place *place,
			   struct sv_error *err)
{
	place->path = sv_pass_keep(pass, sv_path_resolve("", path));
	struct sv_files files = {place->path ? sv_tree_file_peek(place->tree, place->path) : NULL,
				 1};
	if (files.all)
		place->update_dependencies = false;
	else if (!sv_tree_directory(place->tree, path, &files, err))
		return false;
	if (place->update_dependencies &&
	    !sv_chart_check_dependencies(place->tree, place->path, err))
		return false;
	place->chart = sv_pass_once(pass, SV_INPUTS("inspection", place->tree->digest, place->path),
				    make_inspection, &files, err);
	return place->chart != NULL;
}

bool sv_chart_locate(struct sv_pass *pass, const struct sv_wanted_release *release,
		     struct sv_chart_place *place, struct sv_error *err)
{
	*place = (struct sv_chart_place){0};
	struct sv_ref ref;
	const char *path;
	if (!sv_flux_chart_url(pass, release->repository, &ref, &path))
		return locate_in_repository(pass, release, place, err);
	const json_t *source;
	if (!sv_context_resolve(pass, &ref, err))
		return false;
	place->tree = sv_flux_tree_peek(pass, ref, &source, err);
	place->update_dependencies = sv_true_at(release->entry, "options", "dependencyUpdate");
	return place->tree && locate_in_tree(pass, path, place, err);
}
