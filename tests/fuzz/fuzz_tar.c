#include <stdint.h>

#include "base/text.h"
#include "desired/files/tree.h"

#define BLOCK 512
#define CHECKSUM_AT 148
#define CHECKSUM_WIDTH 8

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* No fuzzer guesses a checksum, so a block whose checksum starts with "?" is given the right one.
 */
static void mend_checksums(char *bytes, size_t size)
{
	for (char *block = bytes; size - (size_t)(block - bytes) >= BLOCK; block += BLOCK) {
		if (block[CHECKSUM_AT] != '?')
			continue;
		memset(block + CHECKSUM_AT, ' ', CHECKSUM_WIDTH);
		unsigned sum = 0;
		for (size_t i = 0; i < BLOCK; i++)
			sum += (unsigned char)block[i];
		snprintf(block + CHECKSUM_AT, CHECKSUM_WIDTH, "%06o", sum);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto_free char *bytes = sv_copy_bytes(data, size);
	mend_checksums(bytes, size);
	sv_auto_error err = {0};
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	sv_tree_add_archive(tree, bytes, size, (size_t)1 << 20, &err);
	sv_tree_seal(tree);
	for (size_t i = 0; i < tree->count; i++) {
		const char *path = tree->files[i].path;
		sv_auto_free char *steps = sv_format("/%s/", path);
		if (sv_contains(steps, "/../") || sv_contains(steps, "//") ||
		    sv_tree_file_peek(tree, path) != &tree->files[i])
			abort();
	}
	return 0;
}
