/* The words that operators share for how things stand, in a type, a reason, a phase or a key. */
#pragma once

#include "doc/json.h"

/* The gravest word of a text gives it its tone. */
enum sv_tone {
	SV_TONE_NONE,
	SV_TONE_GOOD,    /* Ready, Succeeded, NoErrors */
	SV_TONE_LACKING, /* NotReady, Unavailable, Unknown */
	SV_TONE_BUSY,    /* Creating, InProgress */
	SV_TONE_WAITING, /* Pending: it has not begun */
	SV_TONE_RESTING, /* Paused */
	SV_TONE_FAILING, /* Degraded, ConfigError, SecretNotFound */
};

/* "DNSNotReady", "dns_not_ready" and "DNS not ready" all have three. Prose counts as none. */
size_t sv_word_count(const char *text);
/* `list` is in lower case, with a space between its words. */
bool sv_word_among(const char *word, const char *list);
bool sv_first_word_among(const char *text, const char *list);
bool sv_last_word_among(const char *text, const char *list);
bool sv_any_word_among(const char *text, const char *list);

enum sv_tone sv_tone_of(const char *text);
