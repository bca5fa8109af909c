/*
 * Lua 5.1 has no hook for the operators and tables in which gopher-lua differs from it, so a script
 * is rewritten to call the functions of operators.c at those places. Lines keep their numbers.
 */
#pragma once

/*
 * `text` must be valid Lua, which also bounds its nesting. The result is a chunk that takes the
 * table of those functions, and returns the script as a function.
 */
char *sv_lua_translate(const char *text);
