/*
 * Follows Secret values through functions. What is derived from one is secret too, and is
 * registered for scrubbing when it is printed or handed to a function.
 */
#pragma once

#include "template/go/value.h"

/* Notes that the running code reads `value`, and registers it if it is a secret scalar. */
void sv_secrecy_expose(struct sv_go *go, struct sv_value value);
/* The same for one spelling of a value. */
void sv_secrecy_expose_as(struct sv_go *go, struct sv_slice text, enum sv_secrecy secrecy);
/* Marks every scalar of a value that nothing else shares yet. */
struct sv_value sv_secrecy_mark(struct sv_go *go, struct sv_value value, enum sv_secrecy secrecy);
/*
 * Registers the lines that a function changed in a partly secret text. Registering the rest would
 * scrub lines such as "kind: Secret" from every report.
 */
void sv_secrecy_expose_changes(struct sv_go *go, struct sv_slice before, struct sv_slice after);
