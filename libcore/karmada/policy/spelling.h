/*
 * Karmada patches JSON within a field without respelling the values that it leaves alone, so that
 * 1.0 stays 1.0. While we patch such a text, those values have stand-ins.
 */
#pragma once

#include "doc/json.h"

/* `text` is valid JSON. `spellings`, an array, gains what each stand-in replaces. */
char *sv_spellings_set_aside(const char *text, json_t *spellings);
/* For the text that is written from the patched document. Uses each of them up. */
char *sv_spellings_restore(const char *text, json_t *spellings);
