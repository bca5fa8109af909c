/* Functions that parse, and stop the render only when it reaches them. */
#include "template/functions/functions.h"

enum {
	BY_CHANCE,
	BY_CLOCK,
	BY_HOST
};

static struct sv_value refuse(const struct sv_go_call *call)
{
	static const char *const REASONS[] = {
		[BY_CHANCE] = "gives another result on every run",
		[BY_CLOCK] = "depends on when the controller runs it",
		[BY_HOST] = "depends on the controller's own environment",
	};
	sv_go_raise(call->go, SV_UNSUPPORTED,
		    "this function %s, so what Sveltos renders cannot be known; put the value in a "
		    "resource that the template reads",
		    REASONS[call->function->variant]);
}

#define REFUSED(name, reason)                                                                      \
	{                                                                                          \
		name, "a*", refuse, SV_SELECTS, reason                                             \
	}

const struct sv_function sv_unsupported_functions[] = {
	REFUSED("now", BY_CLOCK),
	REFUSED("ago", BY_CLOCK),
	REFUSED("env", BY_HOST),
	REFUSED("expandenv", BY_HOST),
	REFUSED("getHostByName", BY_HOST),
	REFUSED("randAlphaNum", BY_CHANCE),
	REFUSED("randAlpha", BY_CHANCE),
	REFUSED("randAscii", BY_CHANCE),
	REFUSED("randNumeric", BY_CHANCE),
	REFUSED("randInt", BY_CHANCE),
	REFUSED("randBytes", BY_CHANCE),
	REFUSED("uuidv4", BY_CHANCE),
	REFUSED("shuffle", BY_CHANCE),
	REFUSED("bcrypt", BY_CHANCE),
	REFUSED("htpasswd", BY_CHANCE),
	REFUSED("genPrivateKey", BY_CHANCE),
	REFUSED("genCA", BY_CHANCE),
	REFUSED("genCAWithKey", BY_CHANCE),
	REFUSED("genSelfSignedCert", BY_CHANCE),
	REFUSED("genSelfSignedCertWithKey", BY_CHANCE),
	REFUSED("genSignedCert", BY_CHANCE),
	REFUSED("genSignedCertWithKey", BY_CHANCE),
	{0},
};
