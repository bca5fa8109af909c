/* The operators + - * / and %. An integer that overflows is an error. */
#pragma once

#include "cel/call.h"

sv_cel_function sv_cel_int_arithmetic;
sv_cel_function sv_cel_uint_arithmetic;
sv_cel_function sv_cel_double_arithmetic;
sv_cel_function sv_cel_negate;
sv_cel_function sv_cel_join_lists;
