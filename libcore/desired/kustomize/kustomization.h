/*
 * Sveltos builds without load restrictions, so we must too. That is safe only once every path that
 * the build can follow has been found to stay within the tree.
 */
#pragma once

#include "desired/files/tree.h"

struct sv_kustomization {
	const struct sv_tree *tree;
	const char *directory;
	const json_t *components; /* to append to its own */
	bool allow_remote;
};

/*
 * Gives, by path, the kustomization files to write in place of the tree's. They are written as we
 * read them, so that kustomize cannot read something else in them.
 */
json_t *sv_kustomization_vet(struct sv_kustomization kustomization, bool *has_remotes,
			     struct sv_error *err);
/* The kustomization file in a directory of this machine, or NULL. */
char *sv_kustomization_path(const char *directory);
/* Fails if building a directory of this machine would fetch anything. */
bool sv_kustomization_check_local(const char *directory, struct sv_error *err);
