/* The parsed form of a template. */
#pragma once

#include "template/dialect.h"
#include "template/go/value.h"

enum sv_term_type {
	SV_TERM_CONSTANT,
	SV_TERM_DOT,
	SV_TERM_VARIABLE,
	SV_TERM_FUNCTION,
	SV_TERM_PIPELINE,
	SV_TERM_FIELD,
};

struct sv_term {
	enum sv_term_type type;
	size_t position;
	struct sv_slice name; /* of a variable or field */
	union {
		/* As an untyped parameter takes it. SV_GO_UINT64 is a number past int. */
		struct sv_value constant;
		const struct sv_function *function;
		const struct sv_pipeline *pipeline;
		const struct sv_term *receiver;
	};
	struct sv_term *next; /* in its command */
};

struct sv_stage {
	struct sv_term *terms;
	size_t count;
	struct sv_stage *next;
};

struct sv_pipeline {
	struct sv_slice variables[2];
	size_t variable_count;
	bool assigns; /* = rather than := */
	struct sv_stage *stages;
};

enum sv_statement_type {
	SV_STATEMENT_TEXT,
	SV_STATEMENT_ACTION,
	SV_STATEMENT_IF,
	SV_STATEMENT_WITH,
	SV_STATEMENT_RANGE,
	SV_STATEMENT_BREAK,
	SV_STATEMENT_CONTINUE,
	SV_STATEMENT_TEMPLATE,
};

struct sv_statement {
	enum sv_statement_type type;
	size_t position;
	struct sv_slice text; /* or the name of the template to run */
	const struct sv_pipeline *pipeline;
	const struct sv_statement *body;
	const struct sv_statement *otherwise;
	struct sv_statement *next;
};

struct sv_definition {
	struct sv_slice name;
	const struct sv_statement *body;
};

struct sv_template {
	struct sv_go go; /* holds the name, the source and every node */
	enum sv_template_dialect dialect;
	const struct sv_statement *body;
	struct sv_definition *definitions;
	size_t definition_count;
};

/* Fills in `template` from `template->go.source`. */
void sv_syntax_parse(struct sv_template *template);
/* The template that define or block gave this name, or NULL. The search is charged to `go`. */
struct sv_definition *sv_definition_peek(struct sv_go *go, const struct sv_template *template,
					 struct sv_slice name);
void sv_syntax_execute(const struct sv_template *template, struct sv_value root,
		       struct sv_go_writer *out);
