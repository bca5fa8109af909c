#pragma once

/* Writes kubectl-sveltos.1 and kubectl-sveltos-COMMAND.1 into `directory`. Gives the exit status.
 */
int cli_write_manual(const char *directory);
