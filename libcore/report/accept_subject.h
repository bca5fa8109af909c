/* What an --accept entry is about. It may spell that in any way that -c, -p and KIND/NAME take. */
#pragma once

#include "fleet/selection.h"
#include "report/place.h"

struct sv_accept_subject {
	const json_t *entry;
	struct sv_ref object;
	struct sv_pattern cluster;    /* its namespace and name are shell patterns, in lower case */
	struct sv_pattern type;       /* its kind is the entry's clusterType, or NULL */
	struct sv_selection *profile; /* NULL when the entry has none that -p would take */
};

/* Refuses a spelling that can match nothing. `entry` must outlive the subject. */
bool sv_accept_subject_read(struct sv_accept_subject *subject, const json_t *entry,
			    struct sv_error *err);
void sv_accept_subject_clear(struct sv_accept_subject *subject);

bool sv_accept_subject_names_cluster(const struct sv_accept_subject *subject,
				     struct sv_place place);
/* With no namespace it names them all. */
bool sv_accept_subject_names_object(const struct sv_accept_subject *subject, struct sv_ref ref);
/* Both, of one place. */
bool sv_accept_subject_names(const struct sv_accept_subject *subject, struct sv_place place);
/* Whether the entry's profile and feature, where it has them, are the place's. */
bool sv_accept_subject_has_owner(const struct sv_accept_subject *subject, struct sv_place place);
