/* How the running release treats helmCharts, for predictions. An unknown one counts as the newest.
 */
#pragma once

#include "controller/compat/running.h"

/* The guards of controller/compat/repairs.h need these too. */
#define SV_FIRST_WITH_HELM_4 SV_SVELTOS(1, 7, 0)
#define SV_FIRST_MISDIRECTING_EXTRAS SV_SVELTOS(1, 12, 0)
#define SV_FIRST_FORCING_WITH_HELM_4 SV_SVELTOS(1, 13, 0)

/* In v1.0.0 an entry is one template. Since then each of its fields is. */
bool sv_compat_templates_whole_entry(const struct sv_cluster *cluster);
/* Up to v1.1 every source in valuesFrom is a template, so that all merge in the spec's order. */
bool sv_compat_templates_all_values(const struct sv_cluster *cluster);
/* From v1.5 the keys of one such source merge in sorted order. Before, in any. */
bool sv_compat_sorts_values_keys(const struct sv_cluster *cluster);

/* From v1.5 valuesHash is of the merged values. Before, it is of Go's spelling of their sources. */
bool sv_compat_hashes_merged_values(const struct sv_cluster *cluster);
/* From v1.9 a release that has the wanted values is adopted as it is. Before, it is upgraded. */
bool sv_compat_adopts_without_upgrade(const struct sv_cluster *cluster);

enum sv_patches_record {
	SV_PATCHES_DEPLOYED,  /* v1.14: patchesHash is of those that were deployed */
	SV_PATCHES_ATTEMPTED, /* v1.8 to v1.13: it is stored first, and any patches cause an upgrade
			       */
	SV_PATCHES_UNRECORDED, /* up to v1.7: there is none, and patches cause no upgrade */
};

enum sv_patches_record sv_compat_patches_record(const struct sv_cluster *cluster);

enum sv_upgrade_method {
	SV_UPGRADE_APPLIES,  /* from v1.7, by Helm 4 */
	SV_UPGRADE_PATCHES,  /* up to v1.6, by Helm 3: a patch that is worked out on the client */
	SV_UPGRADE_REPLACES, /* under upgradeOptions.force */
	SV_UPGRADE_FAILS,    /* under that from v1.7 to v1.12, which ask Helm to apply as well */
};

/* How an upgrade writes the objects that exist. `entry` is of helmCharts. */
enum sv_upgrade_method sv_compat_upgrade_method(const struct sv_cluster *cluster,
						const json_t *entry);

/*
 * Up to v1.11 each deploy applies an installed release's objects again, with extraLabels and
 * extraAnnotations. From v1.12 it sends that to the management cluster instead.
 */
bool sv_compat_gives_charts_extras(const struct sv_cluster *cluster);
/* From v1.10 a summary that is deleted uninstalls nothing until new profiles have had their turn.
 */
bool sv_compat_awaits_heirs(const struct sv_cluster *cluster);
