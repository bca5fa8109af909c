/* BLAKE3, which Flux offers for its artifacts' digests and OpenSSL lacks. */
#pragma once

#include <stddef.h>

#define SV_BLAKE3_BYTES 32

void sv_blake3(const void *bytes, size_t length, unsigned char digest[SV_BLAKE3_BYTES]);
