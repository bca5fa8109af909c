#include "base/url.h"

#include "base/text.h"

char *sv_url_part(CURLU *url, CURLUPart which, unsigned flags)
{
	char *part = NULL;
	curl_url_get(url, which, &part, flags);
	char *copy = sv_copy(part ? part : "");
	curl_free(part);
	return copy;
}

CURLU *sv_url_open(const char *text, const char *default_scheme)
{
	sv_auto_free char *full = sv_contains(text, "://")
					  ? sv_copy(text)
					  : sv_format("%s://%s", default_scheme, text);
	CURLU *url = curl_url();
	if (curl_url_set(url, CURLUPART_URL, full, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK)
		return url;
	curl_url_cleanup(url);
	return NULL;
}

char *sv_url_authority(const char *text)
{
	sv_auto(curl_url_cleanupp) CURLU *url = sv_url_open(text, "https");
	sv_auto_free char *host = sv_url_part(url, CURLUPART_HOST, 0);
	sv_auto_free char *port = sv_url_part(url, CURLUPART_PORT, 0);
	return sv_format("%s%s%s", host, *port ? ":" : "", port);
}

bool sv_url_parse(struct sv_url *url, const char *text, struct sv_error *err)
{
	sv_auto(curl_url_cleanupp) CURLU *parsed = curl_url();
	bool valid = curl_url_set(parsed, CURLUPART_URL, text, 0) == CURLUE_OK;
	*url = (struct sv_url){
		sv_url_part(parsed, CURLUPART_SCHEME, 0),
		sv_url_part(parsed, CURLUPART_HOST, 0),
		sv_url_part(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT),
		sv_url_part(parsed, CURLUPART_PATH, CURLU_URLDECODE),
	};
	if (valid && sv_one_of(url->scheme, "http", "https"))
		return true;
	sv_auto_free char *what = sv_url_describe(text);
	return sv_fail(err, SV_INVALID, "\"%s\" is not an http or https URL", what);
}

void sv_url_clear(struct sv_url *url)
{
	free(url->scheme);
	free(url->host);
	free(url->port);
	free(url->path);
}

/* The "user:password@" part, which is empty when there is none. */
static const char *find_user(const char *text, size_t *length)
{
	const char *separator = strstr(text, "://");
	const char *start = separator ? separator + strlen("://") : text;
	*length = strcspn(start, "/?#");
	while (*length && start[*length - 1] != '@')
		--*length;
	return start;
}

char *sv_url_describe(const char *text)
{
	size_t length;
	const char *user = find_user(text, &length);
	return sv_format("%.*s%.*s", (int)(user - text), text, (int)strcspn(user + length, "?"),
			 user + length);
}
