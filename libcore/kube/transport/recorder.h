/* Keeps what connections read, failures included, to be saved as a snapshot. Thread-safe. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_recorder;

struct sv_recorder *sv_recorder_new(void);
void sv_recorder_free(struct sv_recorder *recorder);
SV_DEFINE_CLEANUP(struct sv_recorder, sv_recorder_free)

/* For a member that could not be connected to. This and the next four ignore a NULL recorder. */
void sv_recorder_add_gap(struct sv_recorder *recorder, const char *member,
			 const struct sv_error *cause);

/* Gives the gap of a member that an earlier command could not reach, to spare another deadline. */
bool sv_recorder_recall_outage(struct sv_recorder *recorder, const char *member,
			       struct sv_error *err);

void sv_recorder_add_discovery(struct sv_recorder *recorder, const char *member,
			       const json_t *discovery);
void sv_recorder_add_object(struct sv_recorder *recorder, const char *member, const json_t *object,
			    bool metadata_only);
/* `read` describes a list, get or path as the index does; `outcome` is SV_OK or why it failed. */
void sv_recorder_add_read(struct sv_recorder *recorder, const char *member, const json_t *read,
			  const struct sv_error *outcome);

/* The rest is for when the connections have closed. */

/* Sorted. */
json_t *sv_recorder_members(const struct sv_recorder *recorder);
/* A member's index entry, with its discovery in place and its objects under "items". */
json_t *sv_recorder_member(const struct sv_recorder *recorder, const char *member);
