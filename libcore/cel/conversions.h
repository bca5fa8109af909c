/* The functions that are named after the type that they give. */
#pragma once

#include "cel/call.h"

sv_cel_function sv_cel_to_bool;
sv_cel_function sv_cel_to_bytes;
sv_cel_function sv_cel_to_double;
sv_cel_function sv_cel_to_int;
sv_cel_function sv_cel_to_string;
sv_cel_function sv_cel_to_uint;
