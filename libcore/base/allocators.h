/*
 * Sends other libraries' failed allocations to sv_out_of_memory(). jansson would otherwise give
 * NULL, which reads as "no such value", and libcurl would leave out a header.
 */
#pragma once

/* For jansson and OpenSSL, before their first use. It is quick, and only the first call counts. */
void sv_allocators_guard(void);
/* In place of curl_global_init(). */
void sv_allocators_start_curl(void);
