/* Texts that hold several objects. */
#pragma once

#include "base/error.h"
#include "doc/document.h"

/*
 * The array of objects that Sveltos makes of one section of a source, its quirks included. Each
 * has a kind; Lists are not expanded. Numbers have passed through a double; whole ones are
 * integers again. Labels and annotations are left as written.
 */
json_t *sv_manifest_split_section(const char *text, size_t length, struct sv_error *err);

/*
 * Reads a file as kubectl would: YAML documents or a stream of JSON values, Lists expanded, empty
 * documents skipped. Gives an array of {"object": {...}, "file": name, "line": N}. Every object
 * has an apiVersion and a kind. Errors name the file.
 */
json_t *sv_manifest_read(const char *path, enum sv_document_kind kind, struct sv_error *err);
/* The same for text in memory. */
json_t *sv_manifest_parse(const char *name, const char *text, size_t length, struct sv_error *err);
/* An array of just the objects of such entries; NULL for NULL. */
json_t *sv_manifest_objects_of(const json_t *entries);
/* sv_manifest_parse(), then sv_manifest_objects_of(). For Helm's and Kustomize's output. */
json_t *sv_manifest_objects(const char *name, const char *text, size_t length,
			    struct sv_error *err);
