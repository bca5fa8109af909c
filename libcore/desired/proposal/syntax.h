/* What the API server demands of any object's metadata, and of ConfigMaps and Secrets. */
#pragma once

#include "doc/json.h"

/* Each adds to `faults`, and makes "" of a null where a string belongs, as the server does. */
void sv_syntax_check_metadata(json_t *object, json_t *faults);
void sv_syntax_check_source(json_t *object, json_t *faults);
/* What the first cannot know of the name: that a CRD defines the kind. */
void sv_syntax_check_custom_name(const json_t *object, json_t *faults);
