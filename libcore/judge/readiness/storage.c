#include "judge/readiness/storage.h"

#include "base/text.h"
#include "doc/managed_fields.h"
#include "judge/readiness/rules.h"

static const char *class_name_peek(const json_t *claim)
{
	return sv_or(sv_object_annotation(claim, "volume.beta.kubernetes.io/storage-class"),
		     sv_text_at(claim, "spec", "storageClassName"));
}

void sv_judge_claim(const json_t *object, int64_t now, struct sv_readiness *state)
{
	(void)now;
	const char *phase = sv_or(sv_text_at(object, "status", "phase"), "Pending");
	if (sv_equal(phase, "Bound"))
		return;
	if (sv_equal(phase, "Lost")) {
		sv_readiness_set(state, SV_UNHEALTHY, "Lost: its volume %s is gone",
				 sv_text_at(object, "spec", "volumeName"));
		return;
	}
	sv_readiness_set(state, SV_PROGRESSING, "%s, not Bound", phase);
	state->needs = SV_NEEDS_EVENTS;
	/* The scheduler writes this when the first consumer comes, however old the claim is. */
	if (sv_object_has_annotation(object, "volume.kubernetes.io/selected-node"))
		state->since = sv_object_written_at(object);
	else if (*class_name_peek(object) && !*sv_text_at(object, "spec", "volumeName"))
		state->needs |= SV_NEEDS_STORAGE_CLASS;
}

void sv_readiness_weigh_classes(struct sv_readiness *state, const json_t *claim,
				const json_t *classes)
{
	if (!classes) {
		/* Until a provisioner is asked, it may well be waiting for a consumer. */
		if (!sv_object_has_annotation(claim, "volume.kubernetes.io/storage-provisioner"))
			state->patience = SV_NEVER_STUCK;
		return;
	}
	sv_json_each(class, classes) {
		if (!sv_equal(sv_object_name(class), class_name_peek(claim)))
			continue;
		if (sv_equal(sv_text_at(class, "volumeBindingMode"), "WaitForFirstConsumer")) {
			sv_readiness_set(state, SV_HEALTHY, "it gets a volume once a pod uses it");
			state->needs = 0;
		}
		return;
	}
	sv_buffer_format(&state->why, "; there is no StorageClass %s", class_name_peek(claim));
	state->needs = 0;
}
