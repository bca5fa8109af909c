/* A stored manifest cannot be rendered again as it was, so its decoy is made by searching it. */
#pragma once

#include "desired/vocabulary.h"
#include "doc/masking/secrets.h"

struct sv_stored_search {
	const struct sv_wanted *wanted;
	struct sv_secrets *secrets;
	struct sv_vocabulary vocabulary;
	struct sv_secrets **strange; /* gains the lines that the vocabulary does not spell */
	bool found_secret;           /* a result */
};

/* The wanted object, less the values of `secrets` and what the vocabulary does not spell. */
json_t *sv_stored_decoy(struct sv_stored_search *search);
