/* The functions of strings and bytes. */
#pragma once

#include "cel/call.h"

sv_cel_function sv_cel_join_texts;
sv_cel_function sv_cel_text_size;
sv_cel_function sv_cel_has_part;
sv_cel_function sv_cel_matches;
