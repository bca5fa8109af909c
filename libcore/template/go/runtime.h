/*
 * What Go's runtime gives a template: memory that needs no freeing, and panics. sv_go_fail() jumps
 * back to sv_go_try(), so code in between owns nothing by itself, not even through sv_auto(): it
 * uses sv_go_alloc(), writers and sv_go_defer(). So the engine's results are never the caller's to
 * free, whether or not a name ends in _peek.
 */
#pragma once

#include <setjmp.h>

#include "base/buffer.h"
#include "base/error.h"
#include "doc/json.h"
#include "template/go/trials.h"

#define SV_GO_MAX_MEMORY ((size_t)192 << 20)
#define SV_GO_MAX_TEXT ((size_t)32 << 20)
#define SV_GO_MAX_DEPTH 1000
/* Work is counted in bytes touched; a step of any kind counts as SV_GO_STEP of them. */
#define SV_GO_STEP ((size_t)32)
#define SV_GO_MAX_WORK (SV_GO_STEP * 10000000)

/* Why a result may differ from run to run, and where that came in. */
struct sv_go_doubt {
	const char *reason;
	size_t position;
	const char *function;
};

/* Starts as {0}. */
struct sv_go {
	/* The position that an error message gives. */
	const char *name;
	struct sv_slice source;
	size_t position;
	const char *function;

	struct sv_error cause; /* for calls into the rest of the library */
	struct sv_error failure;
	struct sv_trials trials;
	struct sv_go_doubt doubt; /* the first of this sv_go_try() */
	unsigned epoch;           /* counts the calls of that */
	struct sv_go_change *changes;
	jmp_buf *escape;
	size_t work;
	unsigned depth;
	struct sv_go_block *blocks;
	size_t allocated;
	struct sv_go_deferred *deferred;
	size_t deferred_count;
};

void sv_go_clear(struct sv_go *go);

/* Runs `body` with a fresh allowance of work. */
bool sv_go_try(struct sv_go *go, void (*body)(struct sv_go *go, void *context), void *context,
	       struct sv_error *err);
_Noreturn void sv_go_raise(struct sv_go *go, enum sv_code code, const char *format, ...)
	SV_PRINTF(3);
#define sv_go_fail(go, ...) sv_go_raise(go, SV_RENDER_FAILED, __VA_ARGS__)
/* Fails with `go->cause`. */
_Noreturn void sv_go_rethrow(struct sv_go *go);
/* The text of `go->cause`, for functions that carry on after an error. A limit still fails. */
struct sv_slice sv_go_recover(struct sv_go *go);

/* Has the run repeated in other trials. If they disagree, `reason`, a literal, is the error. */
void sv_go_doubt(struct sv_go *go, const char *reason);

void sv_go_charge(struct sv_go *go, size_t work);
/* Brackets one level of any recursion, and charges a step. */
void sv_go_enter(struct sv_go *go);
void sv_go_leave(struct sv_go *go);

/* Zeroed, and valid until sv_go_clear(). */
__attribute__((returns_nonnull)) void *sv_go_alloc(struct sv_go *go, size_t count, size_t size);
#define sv_go_new(go, type) ((type *)sv_go_alloc(go, 1, sizeof(type)))
/* The copy is followed by a NUL. */
struct sv_slice sv_go_copy(struct sv_go *go, struct sv_slice text);
/* The same, freeing `text`. */
struct sv_slice sv_go_adopt(struct sv_go *go, char *text);

/* Calls `release` at sv_go_unwind(), or when sv_go_try() ends. */
void sv_go_defer(struct sv_go *go, void (*release)(void *pointer), void *pointer);
json_t *sv_go_defer_json(struct sv_go *go, json_t *value);
/* Releases what was deferred since `go->deferred_count` was `mark`. */
void sv_go_unwind(struct sv_go *go, size_t mark);

/* Text under construction, bounded by SV_GO_MAX_TEXT. Its release is deferred. */
struct sv_go_writer {
	struct sv_go *go;
	struct sv_buffer bytes;
};

__attribute__((returns_nonnull)) struct sv_go_writer *sv_go_writer_new(struct sv_go *go);
void sv_write(struct sv_go_writer *out, struct sv_slice text);
void sv_write_text(struct sv_go_writer *out, const char *text);
void sv_write_byte(struct sv_go_writer *out, char byte);
void sv_write_rune(struct sv_go_writer *out, uint32_t rune);
void sv_write_repeated(struct sv_go_writer *out, struct sv_slice text, size_t count);
/* For short results, such as numbers. */
void sv_write_format(struct sv_go_writer *out, const char *format, ...) SV_PRINTF(2);
/* Valid until the next write. */
struct sv_slice sv_go_writer_peek(const struct sv_go_writer *out);
/* A lasting copy. The writer is then empty. */
struct sv_slice sv_go_writer_finish(struct sv_go_writer *out);
