/* Go's path package. The controller runs on Linux, so the os forms are the same. */
#include "template/functions/functions.h"

static size_t after_last_slash(struct sv_slice path)
{
	size_t slash = sv_slice_find_last(path, '/');
	return slash == SV_NOWHERE ? 0 : slash + 1;
}

static struct sv_value cleaned(struct sv_go *go, struct sv_slice path)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	bool rooted = sv_slice_skip(&path, "/");
	size_t names = 0;
	while (path.length) {
		struct sv_slice step;
		sv_slice_cut(&path, "/", &step);
		bool up = sv_slice_is(step, "..");
		if (up && names) {
			names--;
			sv_buffer_set_length(&out->bytes,
					     sv_slice_find_last(sv_go_writer_peek(out), '/'));
		} else if (step.length && !sv_slice_is(step, ".") && !(up && rooted)) {
			names += !up;
			sv_write_byte(out, '/');
			sv_write(out, step);
		}
	}
	if (!out->bytes.length)
		return sv_literal(rooted ? "/" : ".");
	return sv_string(sv_slice_from(sv_go_writer_finish(out), !rooted));
}

static struct sv_value clean(const struct sv_go_call *call)
{
	return cleaned(call->go, call->args[0].text);
}

static struct sv_value directory(const struct sv_go_call *call)
{
	struct sv_slice path = call->args[0].text;
	return cleaned(call->go, sv_slice_part(path, 0, after_last_slash(path)));
}

static struct sv_value base(const struct sv_go_call *call)
{
	struct sv_slice path = call->args[0].text;
	if (!path.length)
		return sv_literal(".");
	while (sv_slice_ends(path, sv_slice_of("/")))
		path.length--;
	return path.length ? sv_string(sv_slice_from(path, after_last_slash(path)))
			   : sv_literal("/");
}

static struct sv_value extension(const struct sv_go_call *call)
{
	struct sv_slice name =
		sv_slice_from(call->args[0].text, after_last_slash(call->args[0].text));
	size_t dot = sv_slice_find_last(name, '.');
	return sv_string(sv_slice_from(name, dot == SV_NOWHERE ? name.length : dot));
}

static struct sv_value is_absolute(const struct sv_go_call *call)
{
	return sv_bool(sv_slice_at(call->args[0].text, 0) == '/');
}

const struct sv_function sv_path_functions[] = {
	{"base", "s", base, .alias = "osBase"},          {"dir", "s", directory, .alias = "osDir"},
	{"clean", "s", clean, .alias = "osClean"},       {"ext", "s", extension, .alias = "osExt"},
	{"isAbs", "s", is_absolute, .alias = "osIsAbs"}, {0},
};
