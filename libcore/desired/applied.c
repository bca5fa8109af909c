#include "desired/applied.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/compat/stamps.h"
#include "controller/stamps.h"
#include "doc/pointer.h"

/* Up to v1.0 a hash annotation in the source was hashed with the rest. */
static bool has_old_hash(const struct sv_wanted *wanted, const char *stamp)
{
	if (!wanted->own_hash)
		return sv_compat_has_hash(wanted->hashed, stamp);
	json_auto_t *written = json_deep_copy(wanted->hashed);
	sv_json_set_text(sv_at(written, "metadata", "annotations"), SV_KEY("hash"),
			 wanted->own_hash);
	return sv_compat_has_hash(written, stamp);
}

bool sv_wanted_has_hash(const struct sv_wanted *wanted, const char *stamp)
{
	return *wanted->hash && !sv_empty(stamp) &&
	       (sv_equal(wanted->hash, stamp) || has_old_hash(wanted, stamp));
}

static void put(json_t *map, const char *key, const char *text)
{
	json_object_set_new(map, key, sv_json_string(text));
}

static void put_number(json_t *map, const char *key, json_int_t number)
{
	json_object_set_new(map, key, sv_json_format("%" JSON_INTEGER_FORMAT, number));
}

static void put_all(json_t *map, const json_t *extras)
{
	sv_json_each_member(key, value, extras)
		put(map, key, sv_json_text_peek(value));
}

static void put_extras(const struct sv_desired *desired, json_t *labels, json_t *annotations)
{
	put_all(labels, sv_at(desired->summary->spec, "extraLabels"));
	put_all(annotations, sv_at(desired->summary->spec, "extraAnnotations"));
}

static void stamp(const struct sv_desired *desired, const struct sv_wanted *wanted, json_t *labels,
		  json_t *annotations)
{
	const struct sv_summary *summary = desired->summary;
	const struct sv_profile *profile = summary->profile;
	const struct sv_origin *origin = wanted->origin;
	put(labels, SV_REASON_LABEL, sv_feature_name_peek(desired->feature));
	put(annotations, SV_KEY("reference-kind"), origin->stamp.kind);
	put(annotations, SV_KEY("reference-namespace"), origin->stamp.namespace);
	put(annotations, SV_KEY("reference-name"), origin->stamp.name);
	put_number(annotations, SV_KEY("reference-tier"), origin->tier);
	put(annotations, SV_KEY("hash"), wanted->hash);
	put_number(annotations, SV_KEY("owner-tier"), sv_summary_tier(summary));
	put(annotations, SV_KEY("owner-kind"), profile->kind);
	put(annotations, SV_KEY("owner-name"), profile->name);

	put_extras(desired, labels, annotations);
	sv_auto_free char *cluster = sv_cluster_stamp(summary->cluster);
	put(annotations, SV_KEY("clustersummary"), cluster);
	put(annotations, SV_KEY("deploymenttype"), wanted->local ? "Local" : "Remote");
}

static bool goes_through_helm(const struct sv_wanted *wanted)
{
	return wanted->release && !wanted->release->pulled;
}

bool sv_spec_has_extras(const json_t *spec)
{
	return json_object_size(sv_at(spec, "extraLabels")) ||
	       json_object_size(sv_at(spec, "extraAnnotations"));
}

bool sv_wanted_gets_chart_extras(const struct sv_desired *desired, const struct sv_wanted *wanted)
{
	return goes_through_helm(wanted) && !wanted->crd_rule &&
	       sv_release_is_upgrade(wanted->release) &&
	       sv_spec_has_extras(desired->summary->spec) &&
	       sv_compat_gives_charts_extras(desired->summary->cluster);
}

enum sv_upgrade_method sv_wanted_upgrade_method(const struct sv_desired *desired,
						const struct sv_wanted *wanted)
{
	if (!goes_through_helm(wanted) || wanted->crd_rule)
		return SV_UPGRADE_APPLIES;
	/* An install over objects that exist takes no upgradeOptions. */
	return sv_compat_upgrade_method(
		desired->summary->cluster,
		sv_release_is_upgrade(wanted->release) ? wanted->release->entry : NULL);
}

void sv_wanted_restamp(const struct sv_desired *desired, const struct sv_wanted *wanted,
		       json_t *applied)
{
	const struct sv_cluster *cluster = desired->summary->cluster;
	if (!wanted->release && sv_compat_has_older_stamps(cluster))
		sv_compat_stamp_as_running(sv_at(applied, "metadata"),
					   &(struct sv_stamping){cluster->install, cluster,
								 wanted->hashed,
								 .local = wanted->local});
}

bool sv_wanted_drops_exclusions(const struct sv_desired *desired, const struct sv_wanted *wanted,
				bool exists)
{
	if (goes_through_helm(wanted))
		return wanted->release->action != SV_RELEASE_INSTALL && !wanted->crd_rule;
	enum sv_sync_mode mode = sv_spec_sync_mode(desired->summary->spec);
	return exists && (mode == SV_SYNC_DRIFT_DETECTION || mode == SV_SYNC_DRY_RUN);
}

json_t *sv_wanted_as_applied(const struct sv_desired *desired, const struct sv_wanted *wanted,
			     bool drop_exclusions)
{
	json_t *object = json_deep_copy(wanted->object);
	if (!wanted->release || (goes_through_helm(wanted) && !wanted->crd_rule)) {
		json_t *metadata = sv_json_ensure_object_peek(object, "metadata");
		json_t *labels = sv_json_ensure_object_peek(metadata, "labels");
		json_t *annotations = sv_json_ensure_object_peek(metadata, "annotations");
		if (wanted->release) {
			put(labels, SV_HELM_MANAGED_BY_LABEL, "Helm");
			put(annotations, "meta.helm.sh/release-name", wanted->release->name);
			put(annotations, "meta.helm.sh/release-namespace",
			    wanted->release->namespace);
			if (sv_wanted_gets_chart_extras(desired, wanted))
				put_extras(desired, labels, annotations);
		} else {
			stamp(desired, wanted, labels, annotations);
		}
	}
	sv_json_each(pointer, drop_exclusions ? wanted->excluded : NULL)
		sv_pointer_remove(object, sv_json_text_peek(pointer));
	return object;
}

bool sv_wanted_is_replaced(const struct sv_wanted *wanted)
{
	return !goes_through_helm(wanted) && sv_is_crd(sv_ref_of(wanted->object));
}

const char *sv_wanted_manager_peek(const struct sv_wanted *wanted)
{
	if (wanted->crd_rule == SV_CRD_UPGRADED)
		return SV_MANAGER_APPLY;
	return goes_through_helm(wanted) || sv_wanted_is_replaced(wanted) ? SV_MANAGER_BINARY
									  : SV_MANAGER_APPLY;
}
