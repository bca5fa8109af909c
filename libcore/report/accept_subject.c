#include "report/accept_subject.h"

#include <fnmatch.h>
#include <strings.h>

#include "base/text.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"

static bool read_type(struct sv_accept_subject *subject, struct sv_error *err)
{
	const char *type = sv_text_at(subject->entry, "clusterType");
	sv_auto_free char *any_cluster = sv_format("%s/*/*", type);
	return !*type || sv_pattern_parse_cluster(&subject->type, any_cluster, err) ||
	       sv_fail(err, SV_INVALID, "clusterType \"%s\": write Sveltos, Capi or Karmada", type);
}

bool sv_accept_subject_read(struct sv_accept_subject *subject, const json_t *entry,
			    struct sv_error *err)
{
	*subject = (struct sv_accept_subject){entry, sv_ref_from_json(sv_at(entry, "object"))};
	struct sv_ref object = subject->object;
	if (strchr(object.kind, '/') || strchr(object.namespace, '/') || strchr(object.name, '/'))
		return sv_fail(err, SV_INVALID,
			       "its object has a \"/\" in it; give kind, namespace and name apart");
	sv_auto_error ignored = {0}; /* the profile is then compared as it is written */
	if (*sv_text_at(entry, "profile")) {
		json_auto_t *profiles = json_pack("[O]", sv_at(entry, "profile"));
		subject->profile =
			sv_selection_new(&(struct sv_options){.profile = profiles}, &ignored);
	}
	/* Only a Karmada binding's item has no cluster to copy. */
	sv_auto_free char *cluster = sv_lower(sv_or(sv_text_at(entry, "cluster"), "karmada/*"));
	return sv_pattern_parse_cluster(&subject->cluster, cluster, err) && read_type(subject, err);
}

void sv_accept_subject_clear(struct sv_accept_subject *subject)
{
	sv_pattern_clear(&subject->cluster);
	sv_pattern_clear(&subject->type);
	sv_selection_free(subject->profile);
}

static bool fits(const char *pattern, const char *text)
{
	return !pattern || fnmatch(pattern, text, 0) == 0;
}

static bool names_cluster(const struct sv_accept_subject *subject, const char *type, const char *id)
{
	const struct sv_pattern *cluster = &subject->cluster;
	if (!fits(cluster->kind, type) || !fits(subject->type.kind, type))
		return false;
	const char *slash = strchr(id, '/');
	sv_auto_free char *namespace = slash ? sv_copy_bytes(id, (size_t)(slash - id))
					     : sv_copy(sv_equal(type, "Karmada") ? "karmada" : "");
	/* A star may also stand for the slash, as in "team-*". */
	return fits(cluster->text, id) ||
	       (fits(cluster->namespace, namespace) && fits(cluster->name, slash ? slash + 1 : id));
}

/* The version plays no part in an object's identity. */
static bool names_kind(struct sv_ref named, struct sv_ref ref)
{
	sv_auto_free char *named_group = sv_group_of(named.api_version);
	sv_auto_free char *group = sv_group_of(ref.api_version);
	return sv_kind_is_named(named.kind, ref.api_version, ref.kind) &&
	       (!*named.api_version || strcasecmp(named_group, group) == 0 ||
		strcasecmp(named.api_version, group) == 0 ||
		(!*group && sv_equal(named_group, "core")));
}

bool sv_accept_subject_names_cluster(const struct sv_accept_subject *subject, struct sv_place place)
{
	return names_cluster(subject, sv_or(place.cluster_type, ""), sv_or(place.cluster, "")) ||
	       ((place.local || place.in_management) &&
		sv_equal(subject->cluster.text, "management"));
}

bool sv_accept_subject_names_object(const struct sv_accept_subject *subject, struct sv_ref ref)
{
	struct sv_ref named = subject->object;
	ref.api_version = sv_or(ref.api_version, "");
	/* As with -n, a namespace does not get in the way of a cluster-scoped object. */
	return sv_equal(named.name, ref.name) &&
	       (!*named.namespace || sv_one_of(sv_or(ref.namespace, ""), "", named.namespace)) &&
	       names_kind(named, ref);
}

bool sv_accept_subject_names(const struct sv_accept_subject *subject, struct sv_place place)
{
	return sv_accept_subject_names_object(subject, place.object) &&
	       sv_accept_subject_names_cluster(subject, place);
}

bool sv_accept_subject_has_owner(const struct sv_accept_subject *subject, struct sv_place place)
{
	const char *feature = sv_text_at(subject->entry, "feature");
	const char *profile = sv_or(place.profile, "");
	if (*feature && strcasecmp(feature, sv_or(place.feature, "")) != 0)
		return false;
	return sv_one_of(sv_text_at(subject->entry, "profile"), "", profile) ||
	       (subject->profile && sv_selects_profile_id(subject->profile, profile));
}
