/* What a summary's templates see, and the running of them. */
#pragma once

#include "desired/pass/pass.h"
#include "template/dialect.h"

/* Fails when a templateResourceRef is missing, which stops Sveltos even if nothing uses it. */
bool sv_context_check(struct sv_pass *pass, struct sv_error *err);
/* The objects of templateResourceRefs, by identifier. */
const json_t *sv_context_resources_peek(struct sv_pass *pass, struct sv_error *err);

/* Runs `text` as a content template. `name` is for errors. */
char *sv_context_render(struct sv_pass *pass, const char *name, const char *text,
			struct sv_error *err);
/* The same for any value, which is written as YAML first and read back afterwards. */
json_t *sv_context_render_value(struct sv_pass *pass, const char *name, const json_t *value,
				struct sv_error *err);
/* The same for an entry of helmCharts: member by member, or as Sveltos v1.0.0 does, all at once. */
const json_t *sv_context_render_entry_peek(struct sv_pass *pass, const json_t *entry,
					   struct sv_error *err);
/* Runs `text` on other data. */
char *sv_context_execute(struct sv_pass *pass, const char *name, const char *text,
			 enum sv_template_dialect dialect, struct sv_template_data *data,
			 struct sv_error *err);

/* Renders a reference's namespace and name; the texts last as long as the pass's `desired`. */
bool sv_context_resolve(struct sv_pass *pass, struct sv_ref *ref, struct sv_error *err);
