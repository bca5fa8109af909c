/* Sveltos runs templates in three settings, which differ in what `.` is. */
#pragma once

enum sv_template_dialect {
	/* `.` is the root as given, such as Kustomize values. */
	SV_TEMPLATE_MAP,
	/*
	 * `.` is a struct of the root's Cluster, KubeadmControlPlane, InfrastructureProvider and
	 * MgmtResources (identifier to object); any may be absent. getResource and its kin exist.
	 */
	SV_TEMPLATE_CONTENT,
	/*
	 * A reference's name or namespace: `.` is a struct of the root's Cluster, ClusterNamespace
	 * and ClusterName. Values are escaped as by html/template, and nil prints nothing.
	 */
	SV_TEMPLATE_REFERENCE,
};
