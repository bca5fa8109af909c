/* Columns aligned as kubectl's are, by the cells that characters take on a terminal. */
#pragma once

#include "print/output.h"

struct cli_table;

#define sv_auto_table sv_auto(cli_table_freep) struct cli_table

/* A heading that starts with '+' shows only with -o wide; with '?', only if a row fills it. */
struct cli_table *cli_table_with(const char *const *headings);
#define cli_table_new(...) cli_table_with((const char *const[]){__VA_ARGS__, NULL})
void cli_table_free(struct cli_table *table);
SV_DEFINE_CLEANUP(struct cli_table, cli_table_free)

/* Give every column its cell, hidden ones too; rows end by themselves. Empty cells show "-". */
void cli_cell(struct cli_table *table, enum cli_style style, const char *format, ...) SV_PRINTF(3);
/* Prints nothing for a table without rows. */
void cli_table_print(struct cli_out *out, const struct cli_table *table);
