/* The one reader of users' files, which may be JSON or YAML, saved by any editor. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* Each has its own size limit. In kubectl's kinds of file, the last of a repeated key wins. */
enum sv_document_kind {
	SV_DOCUMENT_MANIFEST,
	SV_DOCUMENT_KUBECONFIG,
	SV_DOCUMENT_SETTINGS, /* --config and --accept */
	SV_DOCUMENT_SNAPSHOT,
};

/*
 * An array of the file's documents that are not null; "-" is standard input. `lines`, if given,
 * gains the first line of each. Errors name the file.
 */
json_t *sv_document_read(const char *path, enum sv_document_kind kind, json_t *lines,
			 struct sv_error *err);
/* The same for text in memory. Errors start "line N: ". */
json_t *sv_document_parse(const char *text, size_t length, enum sv_document_kind kind,
			  json_t *lines, struct sv_error *err);
