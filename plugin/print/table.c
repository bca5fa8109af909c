#include "print/table.h"

#include "print/width.h"

#define COLUMN_GAP 3
/* A longer cell pushes its own row aside instead of widening every row. */
#define MAX_COLUMN_WIDTH 120

struct cell {
	char *text;
	size_t width;
	enum cli_style style;
};

struct column {
	char marker; /* '+', '?' or none */
	bool filled;
	size_t width;
};

struct cli_table {
	struct column *columns;
	size_t column_count;
	struct cell *cells; /* row by row, the headings first */
	size_t cell_count;
};

static struct column *add_cell(struct cli_table *table, enum cli_style style, const char *text)
{
	struct column *column = &table->columns[table->cell_count % table->column_count];
	struct cell *cell = SV_APPEND(table->cells, table->cell_count);
	cell->text = cli_inert(sv_or(text, "-"));
	cell->width = cli_width(cell->text);
	cell->style = style;
	if (cell->width > column->width && cell->width <= MAX_COLUMN_WIDTH)
		column->width = cell->width;
	return column;
}

struct cli_table *cli_table_with(const char *const *headings)
{
	struct cli_table *table = sv_alloc(1, sizeof(*table));
	for (size_t i = 0; headings[i]; i++) {
		struct column *column = SV_APPEND(table->columns, table->column_count);
		if (headings[i][0] == '+' || headings[i][0] == '?')
			column->marker = headings[i][0];
		add_cell(table, CLI_BOLD, headings[i] + (column->marker != '\0'));
	}
	return table;
}

void cli_table_free(struct cli_table *table)
{
	if (!table)
		return;
	for (size_t i = 0; i < table->cell_count; i++)
		free(table->cells[i].text);
	free(table->cells);
	free(table->columns);
	free(table);
}

void cli_cell(struct cli_table *table, enum cli_style style, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	add_cell(table, style, text)->filled |= !sv_empty(text);
}

static bool is_shown(const struct cli_out *out, const struct column *column)
{
	if (column->marker == '+')
		return out->wide;
	/* Scripts that drop the headers count on fixed columns. */
	return column->marker != '?' || column->filled || out->no_headers;
}

static void print_row(struct cli_out *out, const struct cli_table *table, size_t first)
{
	size_t padding = 0;
	for (size_t i = 0; i < table->column_count && first + i < table->cell_count; i++) {
		const struct column *column = &table->columns[i];
		const struct cell *cell = &table->cells[first + i];
		if (!is_shown(out, column))
			continue;
		cli_print(out, CLI_PLAIN, "%*s", (int)padding, "");
		cli_span(out, cell->style, cell->text, strlen(cell->text));
		padding = COLUMN_GAP +
			  (column->width > cell->width ? column->width - cell->width : 0);
	}
	cli_newline(out);
}

void cli_table_print(struct cli_out *out, const struct cli_table *table)
{
	if (table->cell_count == table->column_count)
		return;
	for (size_t first = out->no_headers ? table->column_count : 0; first < table->cell_count;
	     first += table->column_count)
		print_row(out, table, first);
}
