/* What the execution of statements and of pipelines share. */
#pragma once

#include "template/syntax.h"

struct sv_evaluator {
	struct sv_go *go;
	const struct sv_template *template;
	struct sv_go_writer *out;
	struct sv_value root;
	struct sv_value dot;
	struct sv_entry *variables; /* a stack */
	size_t variable_count;
	size_t frame; /* where the running template's variables start */
};

void sv_evaluator_declare(struct sv_evaluator *evaluator, struct sv_slice name,
			  struct sv_value value);
/* The innermost of that name; valid until the next declaration. */
struct sv_value *sv_evaluator_variable(struct sv_evaluator *evaluator, struct sv_slice name);
/* Also declares or assigns the pipeline's variables. */
struct sv_value sv_evaluate(struct sv_evaluator *evaluator, const struct sv_pipeline *pipeline);
