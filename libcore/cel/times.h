/* Timestamps and durations. */
#pragma once

#include "cel/call.h"

sv_cel_function sv_cel_to_timestamp;
sv_cel_function sv_cel_to_duration;
sv_cel_function sv_cel_shift_time;
sv_cel_function sv_cel_time_between;
sv_cel_function sv_cel_time_part;
sv_cel_function sv_cel_duration_part;
