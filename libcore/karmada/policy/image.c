#include "karmada/policy/image.h"

#include "base/text.h"

#define MOST_TAG_BYTES 128
#define LEAST_DIGEST_DIGITS 32

struct image {
	char *registry;
	char *repository;
	char *version; /* a tag or a digest */
};

static void clear_image(struct image *image)
{
	free(image->registry);
	free(image->repository);
	free(image->version);
}

static bool is_made_of(const char *text, const char *characters)
{
	return *text && !text[strspn(text, characters)];
}

static bool is_tag(const char *text)
{
	return is_made_of(text, SV_ALPHANUMERIC "_.-") && !strchr(".-", *text) &&
	       strlen(text) <= MOST_TAG_BYTES;
}

static bool is_digest(const char *text)
{
	const char *colon = text + strspn(text, SV_ALPHANUMERIC "-_+.");
	return colon > text && *colon == ':' && is_made_of(colon + 1, SV_DIGITS "abcdefABCDEF") &&
	       strlen(colon + 1) >= LEAST_DIGEST_DIGITS;
}

/* Ends `text` at `separator`, and gives what followed it. */
static const char *cut(char *separator)
{
	if (!separator)
		return NULL;
	*separator = '\0';
	return separator + 1;
}

/* Karmada drops the digest of an image that also has a tag. */
static bool parse(struct image *image, const char *text)
{
	sv_auto_free char *name = sv_copy(text);
	const char *digest = cut(strchr(name, '@'));
	char *last_part = strrchr(name, '/');
	const char *tag = cut(strchr(last_part ? last_part : name, ':'));
	size_t first = strcspn(name, "/");
	bool hosted = name[first] && (strcspn(name, ".:") < first || sv_starts(name, "localhost/"));
	image->registry = sv_copy_bytes(name, hosted ? first : 0);
	image->repository = sv_copy(hosted ? name + first + 1 : name);
	image->version = sv_copy(sv_or(tag, sv_or(digest, "")));
	return is_made_of(name[first] ? name + first + 1 : name, SV_LOWERCASE SV_DIGITS "/._-") &&
	       (!tag || is_tag(tag)) && (!digest || is_digest(digest));
}

char *sv_image_override(const char *reference, const json_t *overrider, struct sv_error *err)
{
	sv_auto(clear_image) struct image image = {0};
	if (!parse(&image, reference)) {
		sv_error_set(err, SV_INVALID, "the image is not a valid reference");
		return NULL;
	}
	const char *component = sv_text_at(overrider, "component");
	const char *action = sv_text_at(overrider, "operator");
	char **part = &image.version;
	if (!sv_equal(component, "Tag"))
		part = sv_equal(component, "Registry") ? &image.registry : &image.repository;
	sv_auto_free char *value =
		sv_format("%s%s", sv_equal(action, "add") ? *part : "",
			  sv_equal(action, "remove") ? "" : sv_text_at(overrider, "value"));
	/* A value that is neither a tag nor a digest is silently ignored. */
	if (part != &image.version || sv_equal(action, "remove") || is_tag(value) ||
	    is_digest(value)) {
		free(*part);
		*part = sv_copy(value);
	}
	const char *mark = is_digest(image.version) ? "@" : ":";
	return sv_format("%s%s%s%s%s", image.registry, *image.registry ? "/" : "", image.repository,
			 *image.version ? mark : "", image.version);
}
