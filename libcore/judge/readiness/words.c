#include "judge/readiness/words.h"

#include <ctype.h>

#include "base/text.h"

/* A longer text is prose, in which a word means little. */
#define MOST_WORDS 24
/* No word of any list is this long, so one that is cut here is still none of them. */
#define WORD_BYTES 32

/* In lower case: "DNSNotReady", "dns_not_ready" and "DNS not ready" all give dns, not, ready. */
struct words {
	size_t count;
	char all[MOST_WORDS + 1][WORD_BYTES]; /* the one after the last is "" */
};

static const char negations[] = "no not non never without";

static const char failing[] =
	"abort aborted backoff bad broken canceled cancelled cannot conflict conflicted "
	"conflicting conflicts corrupt corrupted crash crashed crashing crashloop critical dead "
	"declined degraded denied disconnected err error errored errors exceeded exhausted "
	"expired fail failed failing fails failure failures fallback fatal fault faulted faulty "
	"forbidden illegal impaired incompatible insufficient invalid lost malformed "
	"misconfiguration misconfigured mismatch missing noncompliant offline orphaned red "
	"refused rejected revoked stalled stuck terminal timedout timeout unable unauthenticated "
	"unauthorized unhealthy unreachable unrecoverable unresolvable unresolved unsatisfiable "
	"unschedulable unsuccessful unsupported violated violation violations";
/* A failure when negated, and nothing otherwise. */
static const char required[] =
	"allowed authorized found matching permitted possible satisfiable supported";
/* Good, and a failure when negated. */
static const char approving[] = "accepted admitted approved compliant valid";
static const char resting[] =
	"approval halted hibernated hibernating pause paused stopped suspend suspended";
static const char waiting[] = "awaiting enqueued pending queued wait waiting";
static const char busy[] =
	"applying attaching binding bootstrapping building cloning configuring connecting "
	"creating deleting deploying downloading draining expanding finalizing importing "
	"initialising initializing inprogress installing issuing launching migrating modifying "
	"preparing processing progress progressing promoting provisioning pulling rebalancing "
	"reconciling recovering replacing resizing restarting restoring resuming retrying "
	"rolling scaling scheduling setting starting stopping syncing terminating uninstalling "
	"updating upgrading uploading validating verifying";
static const char lacking[] =
	"blocked down incomplete notready outdated unavailable unbound uninitialized unknown "
	"unready";
static const char good[] =
	"active applied attached available bound complete completed configured connected created "
	"deployed done enabled established exist exists finished green healthy initialized "
	"installed issued ok online operational passed programmed provisioned reachable ready "
	"reconciled registered resolved running scheduled serving stable started succeed "
	"succeeded success successful successfully synced synchronized updated validated "
	"verified";

/* Names of things, and a lack of data, whose first word only looks like a failure. */
static const char compounds[] =
	"deadletter errorbudget errorpage errorpages failuredomain failuredomains failurepolicy "
	"faultdomain faultinjection faulttolerance faulttolerant insufficientdata "
	"insufficientmetrics insufficientsamples missingdata redhat";

static bool starts_word(const char *at)
{
	return isupper((unsigned char)at[0]) &&
	       (!isupper((unsigned char)at[-1]) || islower((unsigned char)at[1]));
}

static struct words split(const char *text)
{
	struct words words = {0};
	while (*(text += strcspn(text, SV_ALPHANUMERIC))) {
		if (words.count == MOST_WORDS)
			return (struct words){0};
		char *word = words.all[words.count++];
		size_t length = 0;
		do {
			if (length < WORD_BYTES - 1)
				word[length] = (char)tolower((unsigned char)text[length]);
			length++;
		} while (isalnum((unsigned char)text[length]) && !starts_word(text + length));
		text += length;
	}
	return words;
}

size_t sv_word_count(const char *text)
{
	return split(text).count;
}

bool sv_word_among(const char *word, const char *list)
{
	size_t length = strlen(word);
	for (const char *at = list; length && (at = strstr(at, word)); at += length)
		if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
			return true;
	return false;
}

bool sv_first_word_among(const char *text, const char *list)
{
	const struct words words = split(text);
	return sv_word_among(words.all[0], list);
}

bool sv_last_word_among(const char *text, const char *list)
{
	const struct words words = split(text);
	return words.count && sv_word_among(words.all[words.count - 1], list);
}

static bool has_any(const struct words *words, const char *list)
{
	for (size_t i = 0; i < words->count; i++)
		if (sv_word_among(words->all[i], list))
			return true;
	return false;
}

bool sv_any_word_among(const char *text, const char *list)
{
	const struct words words = split(text);
	return has_any(&words, list);
}

/* Two words that mean more than each does. */
static enum sv_tone tone_of_pair(const char *first, const char *second)
{
	sv_auto_free char *pair = sv_format("%s%s", first, second);
	if (sv_word_among(pair, "timedout backoff"))
		return SV_TONE_FAILING;
	if (sv_word_among(pair, "outof"))
		return SV_TONE_LACKING;
	return sv_word_among(pair, "todate insync") ? SV_TONE_GOOD : SV_TONE_NONE;
}

static bool is_compound(const char *first, const char *second)
{
	sv_auto_free char *pair = sv_format("%s%s", first, second);
	return sv_word_among(pair, compounds);
}

static enum sv_tone tone_of_word(const char *word, bool negated)
{
	if (sv_word_among(word, failing))
		return negated ? SV_TONE_GOOD : SV_TONE_FAILING;
	if (sv_word_among(word, approving))
		return negated ? SV_TONE_FAILING : SV_TONE_GOOD;
	if (sv_word_among(word, good))
		return negated ? SV_TONE_LACKING : SV_TONE_GOOD;
	if (negated)
		return sv_word_among(word, required) ? SV_TONE_FAILING : SV_TONE_NONE;
	if (sv_word_among(word, resting))
		return SV_TONE_RESTING;
	if (sv_word_among(word, waiting))
		return SV_TONE_WAITING;
	if (sv_word_among(word, busy))
		return SV_TONE_BUSY;
	return sv_word_among(word, lacking) ? SV_TONE_LACKING : SV_TONE_NONE;
}

enum sv_tone sv_tone_of(const char *text)
{
	const struct words words = split(text);
	enum sv_tone gravest = SV_TONE_NONE;
	const char *before = "";
	bool negated = false;
	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.all[i];
		if (is_compound(word, words.all[i + 1]))
			continue;
		enum sv_tone tone = tone_of_pair(before, word);
		tone = tone ? tone : tone_of_word(word, negated);
		gravest = tone > gravest ? tone : gravest;
		negated = sv_word_among(word, negations) ||
			  (negated && sv_word_among(word, "yet all fully be"));
		before = word;
	}
	/* "ProvisioningSucceeded" and "ScalingComplete" are over. */
	bool over = sv_word_among(before, "complete completed done finished succeeded successful");
	return gravest == SV_TONE_BUSY && over && !has_any(&words, negations) ? SV_TONE_GOOD
									      : gravest;
}
