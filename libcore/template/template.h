/*
 * Go text/template with missingkey=error, Sprig and Sveltos' own functions.
 *
 * Errors start "NAME:LINE:COLUMN: ". The code is SV_RENDER_FAILED where Sveltos fails too,
 * SV_UNSUPPORTED where the result cannot be known here (the text names the function), or SV_LIMIT.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "doc/json.h"
#include "template/dialect.h"

/* Immutable once parsed, so threads may share it. */
struct sv_template;

/*
 * What templates see. Functions such as setField and set change it, never the JSON behind it, and
 * later executions see the change: make one per profile and cluster. One thread owns it.
 */
struct sv_template_data;

/* False when `text` renders as itself, so that it need not be parsed. */
bool sv_template_has_actions(const char *text);

struct sv_template *sv_template_parse(const char *name, const char *text, size_t length,
				      enum sv_template_dialect dialect, struct sv_error *err);
void sv_template_free(struct sv_template *template);
SV_DEFINE_CLEANUP(struct sv_template, sv_template_free)

/*
 * Cheap: `root` is read on demand, never changed or incref'd, and must outlive the result.
 * Integers are Go's int64 and reals float64.
 */
struct sv_template_data *sv_template_data_new(const json_t *root);
void sv_template_data_free(struct sv_template_data *data);
SV_DEFINE_CLEANUP(struct sv_template_data, sv_template_data_free)

/* Appends the result to `out`, or nothing on failure. */
bool sv_template_execute(const struct sv_template *template, struct sv_template_data *data,
			 struct sv_buffer *out, struct sv_error *err);
