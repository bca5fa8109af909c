/* The remoteURL of a reference, as a tree of files. */
#pragma once

#include "desired/pass/pass.h"

enum sv_remote_form {
	SV_REMOTE_MANIFESTS, /* one file: the reply, or the manifests of the archive that it is */
	SV_REMOTE_ARCHIVE,
};

struct sv_ref sv_remote_ref(const json_t *remote);
const struct sv_tree *sv_remote_tree_peek(struct sv_pass *pass, const json_t *remote,
					  enum sv_remote_form form, struct sv_error *err);
