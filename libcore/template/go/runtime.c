#include "template/go/runtime.h"

#include <stdalign.h>

#include "base/text.h"
#include "doc/utf8.h"

#define BLOCK_BYTES ((size_t)4096)

struct sv_go_block {
	struct sv_go_block *next;
	size_t used;
	size_t size;
	alignas(int64_t) char bytes[];
};

struct sv_go_deferred {
	void (*release)(void *pointer);
	void *pointer;
};

void sv_go_clear(struct sv_go *go)
{
	sv_go_unwind(go, 0);
	while (go->blocks) {
		struct sv_go_block *block = go->blocks;
		go->blocks = block->next;
		free(block);
	}
	free(go->deferred);
	sv_error_clear(&go->cause);
	sv_error_clear(&go->failure);
}

static void locate_failure(const struct sv_go *go, struct sv_error *err)
{
	if (go->function)
		sv_error_wrap(err, "%s", go->function);
	if (!go->name)
		return;
	size_t line = 1;
	size_t line_start = 0;
	for (size_t i = 0; i < go->position; i++) {
		if (sv_slice_at(go->source, i) == '\n') {
			line++;
			line_start = i + 1;
		}
	}
	sv_error_wrap(err, "%s:%zu:%zu", go->name, line, go->position - line_start + 1);
}

bool sv_go_try(struct sv_go *go, void (*body)(struct sv_go *go, void *context), void *context,
	       struct sv_error *err)
{
	jmp_buf escape;
	go->escape = &escape;
	go->work = go->depth = go->position = 0;
	go->function = NULL;
	go->doubt = (struct sv_go_doubt){0};
	go->changes = NULL;
	go->epoch++;
	sv_error_clear(&go->failure);
	if (setjmp(escape) == 0)
		body(go, context);
	go->escape = NULL;
	sv_go_unwind(go, 0);
	if (go->failure.code == SV_OK)
		return true;
	sv_error_copy(err, &go->failure);
	locate_failure(go, err);
	return false;
}

void sv_go_raise(struct sv_go *go, enum sv_code code, const char *format, ...)
{
	go->failure = (struct sv_error){code, SV_FORMATTED(format)};
	longjmp(*go->escape, 1);
}

void sv_go_rethrow(struct sv_go *go)
{
	sv_go_raise(go, go->cause.code == SV_INVALID ? SV_RENDER_FAILED : go->cause.code, "%s",
		    go->cause.text);
}

struct sv_slice sv_go_recover(struct sv_go *go)
{
	if (go->cause.code == SV_LIMIT || go->cause.code == SV_UNSUPPORTED)
		sv_go_rethrow(go);
	return sv_go_copy(go, sv_slice_of(go->cause.text));
}

void sv_go_doubt(struct sv_go *go, const char *reason)
{
	if (!go->doubt.reason)
		go->doubt = (struct sv_go_doubt){reason, go->position, go->function};
}

void sv_go_charge(struct sv_go *go, size_t work)
{
	if (work > SV_GO_MAX_WORK - go->work)
		sv_go_raise(go, SV_LIMIT, "takes more than %zu steps; look for a runaway loop",
			    SV_GO_MAX_WORK / SV_GO_STEP);
	go->work += work;
}

void sv_go_enter(struct sv_go *go)
{
	sv_go_charge(go, SV_GO_STEP);
	if (++go->depth > SV_GO_MAX_DEPTH)
		sv_go_raise(go, SV_LIMIT,
			    "nests more than %d levels deep; look for a template that calls itself "
			    "or a value that holds itself",
			    SV_GO_MAX_DEPTH);
}

void sv_go_leave(struct sv_go *go)
{
	go->depth--;
}

static struct sv_go_block *add_block(struct sv_go *go, size_t needed)
{
	bool large = needed > BLOCK_BYTES / 4;
	size_t size = large ? needed : BLOCK_BYTES;
	struct sv_go_block *block = sv_alloc(1, sizeof(*block) + size);
	/* A large block is full at once, so the current one stays in front. */
	struct sv_go_block **link = large && go->blocks ? &go->blocks->next : &go->blocks;
	block->size = size;
	block->next = *link;
	*link = block;
	return block;
}

void *sv_go_alloc(struct sv_go *go, size_t count, size_t size)
{
	if (count > SV_GO_MAX_MEMORY / size || go->allocated + count * size > SV_GO_MAX_MEMORY)
		sv_go_raise(go, SV_LIMIT, "needs more than %zu MiB of memory",
			    SV_GO_MAX_MEMORY >> 20);
	size_t needed = (count * size + alignof(int64_t) - 1) & ~(alignof(int64_t) - 1);
	sv_go_charge(go, needed);
	go->allocated += needed;
	struct sv_go_block *block = go->blocks;
	if (!block || needed > block->size - block->used)
		block = add_block(go, needed);
	block->used += needed;
	return block->bytes + block->used - needed;
}

struct sv_slice sv_go_copy(struct sv_go *go, struct sv_slice text)
{
	char *copy = sv_go_alloc(go, text.length + 1, 1);
	if (text.length)
		memcpy(copy, text.data, text.length);
	return (struct sv_slice){copy, text.length};
}

struct sv_slice sv_go_adopt(struct sv_go *go, char *text)
{
	sv_go_defer(go, free, text);
	return sv_go_copy(go, sv_slice_of(text));
}

void sv_go_defer(struct sv_go *go, void (*release)(void *pointer), void *pointer)
{
	*SV_APPEND(go->deferred, go->deferred_count) = (struct sv_go_deferred){release, pointer};
}

static void release_json(void *value)
{
	json_decref(value);
}

json_t *sv_go_defer_json(struct sv_go *go, json_t *value)
{
	sv_go_defer(go, release_json, value);
	return value;
}

void sv_go_unwind(struct sv_go *go, size_t mark)
{
	while (go->deferred_count > mark) {
		struct sv_go_deferred last = go->deferred[--go->deferred_count];
		last.release(last.pointer);
	}
}

static void release_writer(void *pointer)
{
	struct sv_go_writer *out = pointer;
	sv_buffer_clear(&out->bytes);
	free(out);
}

struct sv_go_writer *sv_go_writer_new(struct sv_go *go)
{
	sv_go_charge(go, SV_GO_STEP);
	struct sv_go_writer *out = sv_alloc(1, sizeof(*out));
	out->go = go;
	sv_go_defer(go, release_writer, out);
	return out;
}

static void admit(struct sv_go_writer *out, size_t count, size_t size)
{
	if (count > SV_GO_MAX_TEXT / size || out->bytes.length + count * size > SV_GO_MAX_TEXT)
		sv_go_raise(out->go, SV_LIMIT, "makes a text of more than %zu MiB",
			    SV_GO_MAX_TEXT >> 20);
	sv_go_charge(out->go, count * size);
}

void sv_write_repeated(struct sv_go_writer *out, struct sv_slice text, size_t count)
{
	if (!text.length)
		return;
	admit(out, count, text.length);
	for (size_t i = 0; i < count; i++)
		sv_buffer_add_bytes(&out->bytes, text.data, text.length);
}

void sv_write(struct sv_go_writer *out, struct sv_slice text)
{
	sv_write_repeated(out, text, 1);
}

void sv_write_text(struct sv_go_writer *out, const char *text)
{
	sv_write(out, sv_slice_of(text));
}

void sv_write_byte(struct sv_go_writer *out, char byte)
{
	sv_write(out, (struct sv_slice){&byte, 1});
}

void sv_write_rune(struct sv_go_writer *out, uint32_t rune)
{
	admit(out, 1, sizeof(rune));
	sv_utf8_add(&out->bytes, rune);
}

void sv_write_format(struct sv_go_writer *out, const char *format, ...)
{
	size_t before = out->bytes.length;
	va_list arguments;
	va_start(arguments, format);
	sv_buffer_vformat(&out->bytes, format, arguments);
	va_end(arguments);
	sv_go_charge(out->go, SV_GO_STEP + out->bytes.length - before);
	admit(out, 0, 1);
}

struct sv_slice sv_go_writer_peek(const struct sv_go_writer *out)
{
	return (struct sv_slice){sv_buffer_peek(&out->bytes), out->bytes.length};
}

struct sv_slice sv_go_writer_finish(struct sv_go_writer *out)
{
	struct sv_slice text = sv_go_copy(out->go, sv_go_writer_peek(out));
	sv_buffer_clear(&out->bytes);
	return text;
}
