#pragma once

/* Writes kubectl-sveltos.1 and a page for each command into `directory`. Gives the exit status. */
int cli_write_manual(const char *directory);
