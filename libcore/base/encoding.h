/* Bytes to text and back. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define SV_SHA256_BYTES 32

/* Standard alphabet, padded. */
char *sv_base64_encode(const void *bytes, size_t length);
/* Appends to `out`. As strict as Go's StdEncoding: padding is required, CR and LF are skipped. */
bool sv_base64_decode(struct sv_buffer *out, const char *text, size_t length, struct sv_error *err);

/* Lower case. */
char *sv_hex(const void *bytes, size_t length);
void sv_sha256(const void *bytes, size_t length, unsigned char digest[SV_SHA256_BYTES]);
char *sv_sha256_hex(const void *bytes, size_t length);

/* Escapes all but letters, digits and -._~, so it fits a path segment or a query value. */
char *sv_percent_encode(const char *text);

bool sv_is_gzip(const void *bytes, size_t length);
/* Appends one member. For texts of our own, which are far below zlib's 4 GiB. */
void sv_gzip(struct sv_buffer *out, const void *bytes, size_t length);
/* Appends every member's content to `out`; SV_LIMIT when that is more than `limit` bytes. */
bool sv_gunzip(struct sv_buffer *out, const void *bytes, size_t length, size_t limit,
	       struct sv_error *err);
