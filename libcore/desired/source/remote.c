#include "desired/source/remote.h"

#include "base/encoding.h"
#include "base/url.h"
#include "desired/source/contact.h"
#include "desired/source/context.h"
#include "desired/source/download.h"
#include "desired/source/sources.h"

static bool is_manifest(const char *path)
{
	sv_auto_free char *name = sv_lower(sv_path_name_peek(path));
	return !sv_starts(name, "._") && !sv_contains(path, "PaxHeader") &&
	       (sv_ends(name, ".yaml") || sv_ends(name, ".yml") || sv_ends(name, ".json"));
}

static bool add_manifests(void *context, const struct sv_buffer *body, struct sv_error *err)
{
	struct sv_buffer *joined = context;
	sv_auto_buffer unzipped = {0};
	if (sv_is_gzip(body->data, body->length)) {
		if (!sv_gunzip(&unzipped, body->data, body->length, SV_DOWNLOAD_LIMIT, err))
			return false;
		body = &unzipped;
	}
	if (joined->length + body->length > SV_DOWNLOAD_LIMIT)
		return sv_fail(err, SV_LIMIT, "it holds more than %zu MB", SV_DOWNLOAD_LIMIT >> 20);
	if (!sv_is_tar(body->data, body->length)) {
		sv_buffer_add_bytes(joined, sv_buffer_peek(body), body->length);
		return true;
	}
	sv_auto(sv_tree_freep) struct sv_tree *archive = sv_tree_new();
	if (!sv_tree_add_archive(archive, body->data, body->length, SV_DOWNLOAD_LIMIT, err))
		return false;
	for (size_t i = 0; i < archive->count; i++) {
		if (!is_manifest(archive->files[i].path))
			continue;
		sv_buffer_add_bytes(joined, archive->files[i].bytes, archive->files[i].length);
		sv_buffer_add(joined, "\n---\n");
	}
	return true;
}

static bool add_archive(void *context, const struct sv_buffer *body, struct sv_error *err)
{
	return sv_tree_add_archive(context, body->data, body->length, SV_DOWNLOAD_LIMIT, err);
}

struct fetching {
	const struct sv_renderer *renderer;
	struct sv_download download;
	enum sv_remote_form form;
	bool plain_http;
};

static bool fetch(const struct fetching *fetching, sv_layer_taker *take, void *context,
		  struct sv_error *err)
{
	if (sv_starts(fetching->download.url, "oci://"))
		return sv_download_layers(fetching->renderer, fetching->download,
					  fetching->plain_http, take, context, err);
	sv_auto_buffer body = {0};
	return sv_download_get(fetching->renderer, fetching->download, &body, err) &&
	       take(context, &body, err);
}

static bool make_tree(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct fetching *fetching = input;
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	if (fetching->form == SV_REMOTE_ARCHIVE)
		return fetch(fetching, add_archive, tree, err) && sv_made_tree(made, &tree, true);
	sv_auto_buffer joined = {0};
	return fetch(fetching, add_manifests, &joined, err) &&
	       sv_tree_add(tree, "content.yaml", sv_buffer_peek(&joined), joined.length, err) &&
	       sv_made_tree(made, &tree, true);
}

struct sv_ref sv_remote_ref(const json_t *remote)
{
	return (struct sv_ref){"", "", "", sv_text_at(remote, "url")};
}

static bool prepare(struct sv_pass *pass, const json_t *remote, struct sv_download *download,
		    struct sv_error *err)
{
	if (!sv_contact_check_remote(pass->renderer, err))
		return false;
	if (!json_is_object(sv_at(remote, "secretRef")))
		return true;
	struct sv_ref ref = sv_source_ref(sv_at(remote, "secretRef"));
	ref.kind = "Secret";
	const json_t *secret =
		sv_context_resolve(pass, &ref, err) ? sv_source_content_peek(pass, ref, err) : NULL;
	download->credentials = secret ? sv_source_data_peek(pass, secret, err) : NULL;
	return download->credentials != NULL;
}

const struct sv_tree *sv_remote_tree_peek(struct sv_pass *pass, const json_t *remote,
					  enum sv_remote_form form, struct sv_error *err)
{
	struct fetching fetching = {
		pass->renderer,
		{sv_text_at(remote, "url"), NULL, sv_true_at(remote, "insecureSkipTLSVerify")},
		form,
		sv_true_at(remote, "plainHTTP")};
	struct sv_download *download = &fetching.download;
	sv_secrets_add_url(pass->renderer->options.secrets, download->url);
	const struct sv_tree *tree = NULL;
	if (prepare(pass, remote, download, err))
		tree = sv_pass_once(
			pass,
			SV_INPUTS(form == SV_REMOTE_MANIFESTS ? "remote manifests"
							      : "remote archive",
				  download->url, download->insecure ? "insecure" : "",
				  fetching.plain_http ? "plain" : "",
				  download->credentials ? download->credentials->digest : ""),
			make_tree, &fetching, err);
	if (!tree) {
		sv_auto_free char *what = sv_url_describe(download->url);
		sv_error_wrap(err, "remoteURL %s", what);
	}
	return tree;
}
