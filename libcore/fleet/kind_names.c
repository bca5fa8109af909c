#include "fleet/kind_names.h"

#include "base/text.h"
#include "doc/object.h"

/* Not from discovery, since a selection spans clusters that may never answer. */
static const char *const short_names[][2] = {
	{"cj", "cronjob"},
	{"cm", "configmap"},
	{"cop", "clusteroverridepolicy"},
	{"cpp", "clusterpropagationpolicy"},
	{"crb", "clusterresourcebinding"},
	{"crd", "customresourcedefinition"},
	{"crds", "customresourcedefinition"},
	{"deploy", "deployment"},
	{"ds", "daemonset"},
	{"ep", "endpoints"},
	{"hpa", "horizontalpodautoscaler"},
	{"hr", "helmrelease"},
	{"ing", "ingress"},
	{"limits", "limitrange"},
	{"netpol", "networkpolicy"},
	{"no", "node"},
	{"ns", "namespace"},
	{"op", "overridepolicy"},
	{"pc", "priorityclass"},
	{"pdb", "poddisruptionbudget"},
	{"po", "pod"},
	{"pp", "propagationpolicy"},
	{"pv", "persistentvolume"},
	{"pvc", "persistentvolumeclaim"},
	{"quota", "resourcequota"},
	{"rb", "resourcebinding"},
	{"rc", "replicationcontroller"},
	{"rs", "replicaset"},
	{"sa", "serviceaccount"},
	{"sc", "storageclass"},
	{"sts", "statefulset"},
	{"svc", "service"},
	{"wk", "work"},
};

static bool is_spelling(const char *word, const char *kind)
{
	for (size_t i = 0; i < SV_COUNT(short_names); i++)
		if (sv_equal(word, short_names[i][0]) && sv_equal(kind, short_names[i][1]))
			return true;
	size_t length = strlen(kind);
	if (sv_starts(word, kind))
		return sv_one_of(word + length, "", "s", "es");
	return sv_ends(kind, "y") && strncmp(word, kind, length - 1) == 0 &&
	       sv_equal(word + length - 1, "ies");
}

bool sv_kind_is_named(const char *word, const char *api_version, const char *kind)
{
	sv_auto_free char *name = sv_lower(word);
	char *qualifier = strchr(name, '.');
	if (qualifier)
		*qualifier++ = '\0';
	sv_auto_free char *lower_kind = sv_lower(kind);
	if (!is_spelling(name, lower_kind))
		return false;
	if (!qualifier || sv_empty(api_version))
		return true;
	sv_auto_free char *group = sv_group_of(api_version);
	sv_auto_free char *versioned = sv_format("%s.%s", sv_version_of_peek(api_version), group);
	return sv_one_of(qualifier, group, versioned);
}
