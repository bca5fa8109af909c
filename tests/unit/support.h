/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"
#include "doc/json.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Parses YAML or JSON written in a test, or fails the test. */
json_t *document(const char *text);
/* The cases in a YAML file under tests/unit: a list, which may not be empty. */
json_t *table(const char *path);

/* `expected` is YAML or JSON text. */
#define assert_document(actual, expected) check_document(actual, expected, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_document(const json_t *actual, const char *expected, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
