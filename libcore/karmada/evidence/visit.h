/* The evidence on each selected binding of a plane. */
#pragma once

#include "karmada/evidence/evidence.h"
#include "karmada/plane.h"

typedef void sv_binding_visitor(void *context, const struct sv_binding_evidence *evidence);

/* The evidence is valid during the call. */
void sv_plane_each(const struct sv_plane *plane, sv_binding_visitor *visit, void *context);
