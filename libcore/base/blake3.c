#include "base/blake3.h"

#include <stdint.h>
#include <string.h>

enum {
	BLOCK_BYTES = 64,
	CHUNK_BYTES = 1024,
	ROUNDS = 7,
	/* What a block is to its tree. */
	CHUNK_START = 1,
	CHUNK_END = 2,
	PARENT = 4,
	ROOT = 8,
};

struct chain {
	uint32_t words[8];
};

static const struct chain initial = {{0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F,
				      0x9B05688C, 0x1F83D9AB, 0x5BE0CD19}};

static uint32_t rotate(uint32_t word, unsigned bits)
{
	return word >> bits | word << (32 - bits);
}

/* Of the state's four rows of four words: its columns for step 0 to 3, then its diagonals. */
static void mix(uint32_t state[16], unsigned step, const uint32_t words[2])
{
	static const unsigned turns[2][2] = {{16, 12}, {8, 7}};
	unsigned slant = step / 4;
	uint32_t *a = &state[step % 4];
	uint32_t *b = &state[4 + (step + slant) % 4];
	uint32_t *c = &state[8 + (step + 2 * slant) % 4];
	uint32_t *d = &state[12 + (step + 3 * slant) % 4];
	for (unsigned half = 0; half < 2; half++) {
		*a += *b + words[half];
		*d = rotate(*d ^ *a, turns[half][0]);
		*c += *d;
		*b = rotate(*b ^ *c, turns[half][1]);
	}
}

/* Shuffles `block` as it goes. */
static struct chain compress(struct chain chain, uint32_t block[16], uint64_t chunk, size_t length,
			     uint32_t flags)
{
	static const unsigned char shuffle[16] = {2, 6,  3,  10, 7, 0,  4,  13,
						  1, 11, 12, 5,  9, 14, 15, 8};
	uint32_t state[16] = {
		[12] = (uint32_t)chunk, (uint32_t)(chunk >> 32), (uint32_t)length, flags};
	memcpy(state, chain.words, sizeof(chain));
	memcpy(state + 8, initial.words, sizeof(initial) / 2);
	for (unsigned round = 0; round < ROUNDS; round++) {
		uint32_t words[16];
		memcpy(words, block, sizeof(words));
		for (size_t step = 0; step < 8; step++)
			mix(state, (unsigned)step, words + 2 * step);
		for (unsigned i = 0; i < 16; i++)
			block[i] = words[shuffle[i]];
	}
	for (unsigned i = 0; i < 8; i++)
		chain.words[i] = state[i] ^ state[i + 8];
	return chain;
}

static struct chain hash_chunk(const unsigned char *bytes, size_t length, uint64_t chunk,
			       uint32_t root)
{
	struct chain chain = initial;
	for (size_t at = 0; at < length || at == 0; at += BLOCK_BYTES) {
		size_t size = length - at < BLOCK_BYTES ? length - at : BLOCK_BYTES;
		uint32_t block[16] = {0};
		for (size_t i = 0; i < size; i++)
			block[i / 4] |= (uint32_t)bytes[at + i] << 8 * (i % 4);
		chain = compress(chain, block, chunk, size,
				 (at ? 0 : CHUNK_START) |
					 (at + size < length ? 0 : CHUNK_END | root));
	}
	return chain;
}

/* The left subtree has the greatest power of two of chunks that leaves something for the right. */
static struct chain hash_tree(const unsigned char *bytes, size_t length, uint64_t chunk,
			      uint32_t root)
{
	if (length <= CHUNK_BYTES)
		return hash_chunk(bytes, length, chunk, root);
	size_t left = CHUNK_BYTES;
	while (left < length - left)
		left *= 2;
	struct chain halves[] = {
		hash_tree(bytes, left, chunk, 0),
		hash_tree(bytes + left, length - left, chunk + left / CHUNK_BYTES, 0)};
	uint32_t block[16];
	memcpy(block, halves, sizeof(block));
	return compress(initial, block, 0, BLOCK_BYTES, PARENT | root);
}

void sv_blake3(const void *bytes, size_t length, unsigned char digest[SV_BLAKE3_BYTES])
{
	struct chain chain = hash_tree(bytes, length, 0, ROOT);
	for (unsigned i = 0; i < SV_BLAKE3_BYTES; i++)
		digest[i] = (unsigned char)(chain.words[i / 4] >> 8 * (i % 4));
}
