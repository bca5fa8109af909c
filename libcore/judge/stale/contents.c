#include "judge/stale/contents.h"

#include "base/text.h"

/* What Kubernetes puts into every namespace, or derives from what else is there. */
static bool is_default_object(const json_t *object, const json_t *services)
{
	const char *name = sv_object_name(object);
	return sv_object_is(object, "", "Event") ||
	       sv_object_is(object, "events.k8s.io", "Event") ||
	       (sv_object_is(object, "", "ServiceAccount") && sv_equal(name, "default") &&
		!sv_at(object, "metadata", "labels")) ||
	       (sv_object_is(object, "", "ConfigMap") && sv_equal(name, "kube-root-ca.crt")) ||
	       (sv_object_is(object, "", "Endpoints") && sv_at(services, name));
}

/* An owner that is among the contents is judged in its own right. */
static bool follows_owners(const json_t *object, const json_t *present, const json_t *to_delete)
{
	const json_t *owners = sv_at(object, "metadata", "ownerReferences");
	sv_json_each(owner, owners) {
		const char *uid = sv_text_at(owner, "uid");
		if (!sv_at(present, uid) && !sv_at(to_delete, uid))
			return false;
	}
	return json_array_size(owners) > 0;
}

void sv_contents_sift(const json_t *contents, const json_t *to_delete, json_t *own,
		      json_t *dependents)
{
	json_auto_t *present = json_object();
	json_auto_t *services = json_object();
	sv_json_each(object, contents) {
		json_object_set_new(present, sv_text_at(object, "metadata", "uid"), json_true());
		if (sv_object_is(object, "", "Service"))
			json_object_set_new(services, sv_object_name(object), json_true());
	}
	sv_json_each(object, contents) {
		if (!sv_at(to_delete, sv_text_at(object, "metadata", "uid")) &&
		    !is_default_object(object, services))
			json_array_append(follows_owners(object, present, to_delete) ? dependents
										     : own,
					  object);
	}
}

const json_t *sv_first_survivor_peek(const json_t *contents, const json_t *to_delete)
{
	json_auto_t *own = json_array();
	json_auto_t *dependents = json_array();
	sv_contents_sift(contents, to_delete, own, dependents);
	return json_array_get(own, 0);
}
