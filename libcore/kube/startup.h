/* Set-up for the whole process. */
#pragma once

/*
 * Sets up libcurl and jansson, and ignores SIGPIPE unless the program handles it. Call it
 * before any thread starts; only the first call does anything.
 */
void sv_startup(void);
