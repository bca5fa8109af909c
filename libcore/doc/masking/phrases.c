#include "doc/masking/phrases.h"

#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/random.h>

#include "base/memory.h"

/* One bit of a 64-bit word stands for each length. */
#define PIECE_LENGTH 64
/* Small enough to stay in the processor's cache, which a large table is not. */
#define MOST_FILTER_BYTES ((size_t)1 << 20)
#define FIRST_CAPACITY 256

enum role {
	OPENING,   /* a piece's first bytes; its value has a bit for each length that starts so */
	PIECE,     /* of a phrase that counts anywhere */
	DELIMITED, /* its value has a bit for each reach */
	SEEN,
};

struct bucket {
	uint64_t fingerprint;
	uint64_t value; /* 0 in a free slot */
};

struct sv_phrases {
	struct bucket *slots;
	size_t capacity;
	size_t count;
	uint32_t delimited_lengths;
	uint8_t *filter; /* a bit is set for each fingerprint in the table */
	size_t filter_bytes;
};

/* Random, so that nobody can write phrases that collide; shared, so that sets can be merged. */
static uint64_t key[2];

static void choose_key(void)
{
	if (getentropy(key, sizeof(key)) != 0)
		abort();
}

static void allocate(struct sv_phrases *phrases, size_t capacity)
{
	phrases->capacity = capacity;
	phrases->slots = sv_alloc(capacity, sizeof(struct bucket));
	phrases->filter_bytes = capacity * 4 < MOST_FILTER_BYTES ? capacity * 4 : MOST_FILTER_BYTES;
	phrases->filter = sv_alloc(phrases->filter_bytes, 1);
}

struct sv_phrases *sv_phrases_new(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, choose_key);
	struct sv_phrases *phrases = sv_alloc(1, sizeof(*phrases));
	allocate(phrases, FIRST_CAPACITY);
	return phrases;
}

void sv_phrases_free(struct sv_phrases *phrases)
{
	if (!phrases)
		return;
	free(phrases->slots);
	free(phrases->filter);
	free(phrases);
}

bool sv_phrases_is_empty(const struct sv_phrases *phrases)
{
	return !phrases->count;
}

size_t sv_phrases_bytes(const struct sv_phrases *phrases)
{
	return phrases->capacity * sizeof(struct bucket) + phrases->filter_bytes;
}

static inline uint64_t mix(uint64_t left, uint64_t right)
{
	unsigned __int128 product = (unsigned __int128)left * right;
	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t fingerprint_of(enum role role, const char *bytes, size_t length)
{
	uint64_t state = key[0] + (length * 4 + role) * 0x9E3779B97F4A7C15;
	uint64_t word = 0;
	for (; length > sizeof(word); bytes += sizeof(word), length -= sizeof(word)) {
		memcpy(&word, bytes, sizeof(word));
		state = mix(word ^ key[1], state) + key[0];
	}
	word = 0;
	for (size_t i = 0; i < length; i++)
		word = word << 8 | (unsigned char)bytes[i];
	return mix(word ^ key[1], state);
}

static struct bucket *slot_for(const struct sv_phrases *phrases, uint64_t fingerprint)
{
	size_t at = fingerprint & (phrases->capacity - 1);
	while (phrases->slots[at].value && phrases->slots[at].fingerprint != fingerprint)
		at = (at + 1) & (phrases->capacity - 1);
	return &phrases->slots[at];
}

static inline size_t filter_bit(const struct sv_phrases *phrases, uint64_t fingerprint)
{
	return fingerprint >> 32 & (phrases->filter_bytes * 8 - 1);
}

/* True if the entry is new. There must be room for it. */
static bool put(struct sv_phrases *phrases, struct bucket entry)
{
	struct bucket *slot = slot_for(phrases, entry.fingerprint);
	bool is_new = !slot->value;
	phrases->count += is_new;
	*slot = (struct bucket){entry.fingerprint, slot->value | entry.value};
	size_t bit = filter_bit(phrases, entry.fingerprint);
	phrases->filter[bit / 8] |= 1U << bit % 8;
	return is_new;
}

static void put_all(struct sv_phrases *phrases, const struct sv_phrases *others)
{
	for (size_t i = 0; i < others->capacity; i++)
		if (others->slots[i].value)
			put(phrases, others->slots[i]);
}

static void make_room(struct sv_phrases *phrases, size_t more)
{
	struct sv_phrases old = *phrases;
	size_t capacity = old.capacity;
	while (old.count + more > capacity / 4 * 3)
		capacity *= 2;
	if (capacity == old.capacity)
		return;
	allocate(phrases, capacity);
	phrases->count = 0;
	put_all(phrases, &old);
	free(old.slots);
	free(old.filter);
}

void sv_phrases_merge(struct sv_phrases *phrases, const struct sv_phrases *others)
{
	make_room(phrases, others->count);
	put_all(phrases, others);
	phrases->delimited_lengths |= others->delimited_lengths;
}

/* Adds `bits` to the value for these bytes, and gives whether that is a new entry. */
static bool store(struct sv_phrases *phrases, enum role role, const char *bytes, size_t length,
		  uint64_t bits)
{
	make_room(phrases, 1);
	return put(phrases, (struct bucket){fingerprint_of(role, bytes, length), bits});
}

static inline uint64_t look_up(const struct sv_phrases *phrases, enum role role, const char *bytes,
			       size_t length)
{
	uint64_t fingerprint = fingerprint_of(role, bytes, length);
	size_t bit = filter_bit(phrases, fingerprint);
	return phrases->filter[bit / 8] >> bit % 8 & 1 ? slot_for(phrases, fingerprint)->value : 0;
}

void sv_phrases_add(struct sv_phrases *phrases, const char *bytes, size_t length,
		    enum sv_reach reach)
{
	if (reach != SV_REACH_ANYWHERE) {
		phrases->delimited_lengths |= 1U << length;
		store(phrases, DELIMITED, bytes, length, 1U << reach);
		return;
	}
	size_t piece = length < PIECE_LENGTH ? length : PIECE_LENGTH;
	for (size_t at = 0; at < length; at += piece) {
		/* The last piece overlaps the one before, rather than be short. */
		const char *start = bytes + (at + piece <= length ? at : length - piece);
		store(phrases, OPENING, start, SV_PHRASE_MIN_ANYWHERE, (uint64_t)1 << (piece - 1));
		store(phrases, PIECE, start, piece, 1);
	}
}

bool sv_phrases_first_sight(struct sv_phrases *phrases, const char *bytes, size_t length)
{
	return store(phrases, SEEN, bytes, length, 1);
}

static size_t longest_piece(const struct sv_phrases *phrases, const char *text, size_t left)
{
	if (left < SV_PHRASE_MIN_ANYWHERE)
		return 0;
	uint64_t lengths = look_up(phrases, OPENING, text, SV_PHRASE_MIN_ANYWHERE);
	while (lengths) {
		size_t length = PIECE_LENGTH - (size_t)__builtin_clzll(lengths);
		if (length <= left && look_up(phrases, PIECE, text, length))
			return length;
		lengths ^= (uint64_t)1 << (length - 1);
	}
	return 0;
}

static inline bool is_alphanumeric(char byte)
{
	return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* The letter of an escape such as \n joins nothing. */
static inline bool is_word_edge(const char *text, size_t length, size_t at)
{
	return at == 0 || at == length || !is_alphanumeric(text[at - 1]) ||
	       !is_alphanumeric(text[at]) || (at >= 2 && text[at - 2] == '\\');
}

static bool stands_as_value(const char *text, size_t length, size_t start, size_t end)
{
	if (start == 0)
		return false;
	char before = text[start - 1];
	char after = (char)(end < length ? text[end] : '\n');
	if (before == '"' || before == '\'')
		return after == before || after == '\\';
	if (before == '=')
		return strchr("\r\n\\\"' ,;&", after) != NULL;
	return before == ' ' && start >= 2 && text[start - 2] == ':' && strchr("\r\n\\", after);
}

static size_t longest_delimited(const struct sv_phrases *phrases, const char *text, size_t length,
				size_t start, enum sv_reach least)
{
	if (!phrases->delimited_lengths || !is_word_edge(text, length, start))
		return 0;
	for (uint32_t lengths = phrases->delimited_lengths; lengths;) {
		size_t size = 31 - (size_t)__builtin_clz(lengths);
		size_t end = start + size;
		lengths ^= 1U << size;
		if (end > length || !is_word_edge(text, length, end))
			continue;
		uint64_t reaches =
			look_up(phrases, DELIMITED, text + start, size) >> least << least;
		if (reaches >> SV_REACH_WORD || (reaches && size == length) ||
		    (reaches >> SV_REACH_VALUE && stands_as_value(text, length, start, end)))
			return size;
	}
	return 0;
}

bool sv_phrases_find(const struct sv_phrases *phrases, const char *text, size_t length,
		     enum sv_reach least, bool *covered)
{
	size_t covered_until = 0;
	for (size_t at = 0; at < length && phrases->count; at++) {
		size_t piece = longest_piece(phrases, text + at, length - at);
		size_t word = longest_delimited(phrases, text, length, at, least);
		size_t size = piece > word ? piece : word;
		if (size && at + size > covered_until)
			covered_until = at + size;
		if (at < covered_until)
			covered[at] = true;
	}
	return covered_until > 0;
}
