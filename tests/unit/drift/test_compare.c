#include "base/buffer.h"
#include "base/text.h"
#include "judge/compare/compare.h"
#include "support.h"

#define CREATED "2026-01-01T00:00:00Z"
#define CREATED_SECONDS 1767225600
#define ENTRY(manager, operation, time, fields)                                                    \
	"{manager: " manager ", operation: " operation ", time: '" time "', fieldsV1: {" fields "}}"
#define SVELTOS(fields) ENTRY("application/apply-patch", "Apply", CREATED, fields)
#define LATER(manager, fields) "," ENTRY(manager, "Update", "2026-01-02T00:00:00Z", fields)
#define STATUS(manager)                                                                            \
	",{manager: " manager ", subresource: status, fieldsV1: {f:status: {f:a: {}}}}"
#define POD(fields) SPEC("f:template: {f:spec: {" fields "}}")
#define ITEM(name, fields) "'k:{\"name\":\"" name "\"}': {" fields "}"
#define CONTAINER(fields) POD("f:containers: {" ITEM("c", fields) "}")
#define WITH_ENV(list) "spec: {template: {spec: {containers: [{name: c" list "}]}}}"
#define WHOLE ".: {}, f:name: {}"
#define OWNS_ENV SVELTOS(CONTAINER("f:env: {" ITEM("a", WHOLE) "," ITEM("b", WHOLE) "}"))
#define A_B WITH_ENV(", env: [{name: a}, {name: b}]")
#define B_A WITH_ENV(", env: [{name: b}, {name: a}]")
#define ENV_PATH "/spec/template/spec/containers/0/env"
#define SPEC(fields) "f:spec: {" fields "}"

struct row {
	const char *trap;
	const char *kind; /* "GROUP/VERSION KIND"; a Pod when NULL */
	const char *wanted;
	const char *live;
	const char *writers;
	const char *expected;
	const char *excluded;
	struct sv_compare_rules rules;
	const char *predicted; /* checked unless NULL */
};

static const struct row rows[] = {
	{"a value that Sveltos still owns was changed on admission", NULL, "spec: {a: 1, b: 2}",
	 "spec: {a: 5}", SVELTOS(SPEC("f:a: {}, f:b: {}")), ""},
	{"unless the source has changed", NULL, "spec: {a: 1, b: 2}", "spec: {a: 5, c: 3, d: 4}",
	 SVELTOS(SPEC("f:a: {}, f:c: {}")), "changed /spec/a; removed /spec/b; added /spec/c",
	 .rules.source_changed = true, .predicted = "{a: 1, b: 2, d: 4}"},
	{"a move leaves no trace in managedFields", "apps/v1 Deployment", A_B, B_A, OWNS_ENV,
	 "changed " ENV_PATH},
	{"in a spec that never changed, it was made on admission", "apps/v1 Deployment", A_B,
	 "{metadata: {generation: 1}, " B_A "}", OWNS_ENV, ""},
	{"as in one that cannot change", "batch/v1 Job", A_B, B_A, OWNS_ENV, ""},
	{"unless the source has changed since", "batch/v1 Job", A_B, B_A, OWNS_ENV,
	 "changed " ENV_PATH, .rules.source_changed = true},
	{"a repeated name has no place of its own", "apps/v1 Deployment",
	 WITH_ENV(", env: [{name: a}, {name: b}, {name: a}]"),
	 WITH_ENV(", env: [{name: a}, {name: a}, {name: b}]"), OWNS_ENV, ""},
	{"an Update under Sveltos' name is not its Apply", NULL, "spec: {a: 1}", "spec: {a: 5}",
	 ENTRY("manager", "Apply", CREATED, SPEC("f:b: {}")) LATER("manager", SPEC("f:a: {}")),
	 "changed /spec/a by manager", .rules.helm = true},
	{"Helm's manager means nothing on a plain object", NULL, "spec: {a: 1}", "spec: {a: 5}",
	 ENTRY("manager", "Apply", CREATED, SPEC("f:a: {}")), "changed /spec/a by manager"},
	{"Helm 3's Update is trusted while it is as old as the deploy", NULL, "spec: {a: 1}",
	 "spec: {a: 5, b: 1}", ENTRY("manager", "Update", CREATED, SPEC("f:a: {}, f:b: {}")), "",
	 .rules = {.helm = true, .deployed_at = CREATED_SECONDS}},
	{"and not once a namesake has written", NULL, "spec: {a: 1}", "spec: {a: 5, b: 1}",
	 "{}" LATER("manager", SPEC("f:a: {}, f:b: {}")), "changed /spec/a by manager",
	 .rules = {.helm = true, .deployed_at = CREATED_SECONDS}},
	{"a status write owns nothing that is compared", NULL, "spec: {}",
	 "{spec: {}, status: {a: 1}}",
	 "{manager: kubectl-edit, subresource: status, fieldsV1: {f:status: {f:a: {}}}}", ""},
	{"a creator owns every default", NULL, "spec: {a: 1}", "spec: {a: 1, b: 2}",
	 ENTRY("kubectl-replace", "Update", CREATED, SPEC("f:a: {}, f:b: {}")), ""},
	{"an edit in the second of creation is still an edit", NULL, "spec: {a: 1}",
	 "spec: {a: 1, b: 2}", ENTRY("kubectl-edit", "Update", CREATED, SPEC("f:b: {}")),
	 "added /spec/b by kubectl-edit", .predicted = "{a: 1, b: 2}"},
	{"a hand edit within a controller's addition", NULL, "spec: {}", "spec: {m: {a: 1, b: 2}}",
	 SVELTOS("") LATER("operator", SPEC("f:m: {.: {}, f:a: {}}"))
		 LATER("hotfix", SPEC("f:m: {f:b: {}}")) STATUS("operator"),
	 "note added /spec/m/a by operator; added /spec/m/b by hotfix"},
	{"a name alone makes no controller", NULL, "spec: {}", "spec: {a: 1}",
	 SVELTOS("") LATER("operator", SPEC("f:a: {}")), "added /spec/a by operator"},
	{"nor does another's status write", NULL, "spec: {a: ''}", "spec: {a: x}",
	 SVELTOS("") LATER("hotfix", SPEC("f:a: {}")) STATUS("operator"),
	 "changed /spec/a by hotfix"},
	{"a status write does, with or without a subresource", "example.com/v1 Thing", "spec: {}",
	 "spec: {a: 1}",
	 SVELTOS("") LATER("OpenAPI-Generator", SPEC("f:a: {}") ", f:status: {f:b: {}}"),
	 "note added /spec/a by OpenAPI-Generator"},
	{"but not by a person's tool", NULL, "spec: {}", "spec: {a: 1}",
	 SVELTOS("") LATER("k9s", SPEC("f:a: {}")) STATUS("k9s"), "added /spec/a by k9s"},
	{"a controller's key in an atomic list is its own; an item may not be",
	 "example.com/v1 Thing", "spec: {l: [{k: a}]}", "spec: {l: [{k: a, w: 1}, {k: b}]}",
	 SVELTOS("") LATER("operator", SPEC("f:l: {}")) STATUS("operator"),
	 "note added /spec/l/0/w by operator; added /spec/l/1 by operator"},
	{"a known controller is one only at its known place", "apps/v1 Deployment", WITH_ENV(""),
	 WITH_ENV(", env: [{name: STAKATER_A_SECRET}, {name: DEBUG}]"),
	 SVELTOS(CONTAINER(WHOLE)) LATER(
		 "Reloader", CONTAINER("f:env: {.: {}, " ITEM("STAKATER_A_SECRET",
							      WHOLE) "," ITEM("DEBUG", WHOLE) "}")),
	 "note added " ENV_PATH "/0 by Reloader; added " ENV_PATH "/1 by Reloader"},
	{"and a known place is only its controller's", "apps/v1 Deployment", WITH_ENV(""),
	 WITH_ENV(", env: [{name: PROJECTSVELTOS}]"),
	 SVELTOS(CONTAINER(WHOLE))
		 LATER("hotfix", CONTAINER("f:env: {.: {}, " ITEM("PROJECTSVELTOS", WHOLE) "}")),
	 "added " ENV_PATH " by hotfix"},
	{"Sveltos' own restart", "apps/v1 Deployment", WITH_ENV(""),
	 WITH_ENV(", env: [{name: PROJECTSVELTOS}]"),
	 SVELTOS(CONTAINER(WHOLE))
		 LATER("manager", CONTAINER("f:env: {.: {}, " ITEM("PROJECTSVELTOS", WHOLE) "}")),
	 "note added " ENV_PATH "/0 by manager"},
	{"an autoscaler sets replicas", "apps/v1 Deployment", "spec: {}",
	 "spec: {replicas: 3, paused: true}",
	 SVELTOS("") LATER("keda", SPEC("f:replicas: {}, f:paused: {}")),
	 "note added /spec/replicas by keda; added /spec/paused by keda"},
	{"a token is filled in", "v1 Secret", "type: t",
	 "{type: t, data: {token: YQ==, extra: YQ==}}",
	 SVELTOS("") LATER("kube-controller-manager", "f:data: {.: {}, f:token: {}, f:extra: {}}"),
	 "note added /data/token by kube-controller-manager; added /data/extra by "
	 "kube-controller-manager"},
	{"an earlier owner keeps the defaults", "apps/v1 Deployment", "spec: {}",
	 "spec: {progressDeadlineSeconds: 600, revisionHistoryLimit: 2}",
	 SVELTOS("") LATER("kubeadm",
			   SPEC("f:progressDeadlineSeconds: {}, f:revisionHistoryLimit: {}")),
	 "added /spec/revisionHistoryLimit by kubeadm"},
	{"so does Helm 3, beside an apply", NULL, "spec: {}", "spec: {a: 1}",
	 SVELTOS("") LATER("manager", SPEC("f:a: {}") ", f:metadata: {f:annotations: "
						      "{f:meta.helm.sh/release-name: {}}}"),
	 "", .rules.helm = true},
	{"a removed subtree is one entry", NULL, "spec: {m: {a: 1, b: [x]}}", "spec: {}",
	 SVELTOS(""), "removed /spec/m"},
	{"a subtree of nothing but dropped values is none", NULL,
	 "spec: {m: {a: false, b: [], c: null, d: ''}}", "spec: {}", SVELTOS(""), ""},
	{"an empty value that means something", NULL, "spec: {v: {emptyDir: {}}, runAsUser: 0}",
	 "spec: {v: {}}", SVELTOS(""), "removed /spec/v/emptyDir; removed /spec/runAsUser"},
	{"an operator's Go type drops a false", "example.com/v1 Thing", "spec: {a: false, b: 1}",
	 "spec: {b: 1}", SVELTOS(SPEC("f:b: {}")) LATER("operator", "f:metadata: {}"), ""},
	{"an operator that flips a false has changed it", NULL, "spec: {a: false}",
	 "spec: {a: true}", SVELTOS("") LATER("operator", SPEC("f:a: {}")),
	 "changed /spec/a by operator"},
	{"a set is compared by member", NULL, "spec: {s: [a, b]}", "spec: {s: [c, a]}",
	 SVELTOS(SPEC("f:s: {'v:\"a\"': {}}")) LATER("kubectl-edit", SPEC("f:s: {'v:\"c\"': {}}")),
	 "removed /spec/s/1; added /spec/s/0 by kubectl-edit"},
	{"the order of an atomic list matters", NULL, "spec: {args: [a, b]}",
	 "spec: {args: [b, a]}", SVELTOS("") LATER("kubectl-edit", SPEC("f:args: {}")),
	 "changed /spec/args by kubectl-edit", .predicted = "{args: [a, b]}"},
	{"items put in and taken out do not shift the rest", NULL,
	 "spec: {l: [{k: a}, {k: b}], m: [{k: a}, {k: b}, {k: c}]}",
	 "spec: {l: [{k: a}, {k: x}, {k: y}, {k: b}], m: [{k: a}, {k: c}]}",
	 SVELTOS("") LATER("kubectl-edit", SPEC("f:l: {}, f:m: {}")),
	 "added /spec/l/1 by kubectl-edit; added /spec/l/2 by kubectl-edit; removed /spec/m/1",
	 .predicted = "{l: [{k: a}, {k: b}], m: [{k: a}, {k: b}, {k: c}]}"},
	{"a key beside an edit may be a CRD's default", "example.com/v1 Thing",
	 "spec: {l: [{k: a}]}", "spec: {l: [{k: b, w: 1}]}",
	 SVELTOS("") LATER("kubectl-edit", SPEC("f:l: {}")),
	 "changed /spec/l/0/k by kubectl-edit; doubtful added /spec/l/0/w by kubectl-edit"},
	{"but not when it is all that differs", "example.com/v1 Thing", "spec: {l: [{k: a}]}",
	 "spec: {l: [{k: a, w: 1}]}", SVELTOS("") LATER("kubectl-edit", SPEC("f:l: {}")),
	 "added /spec/l/0/w by kubectl-edit"},
	{"without owners, known lists pair by their keys", NULL,
	 "spec: {containers: [{name: a, image: x}, {name: b}]}",
	 "spec: {containers: [{name: b}, {name: a, image: z}]}", "",
	 "changed /spec/containers/1/image"},
	{"an exclusion within a removed subtree", NULL, "spec: {m: {a: 1}}", "spec: {}",
	 SVELTOS(""), "excluded removed /spec/m/a", "[/spec/m/a]"},
	{"an exclusion within an added subtree", NULL, "spec: {}", "spec: {m: {a: 1}}",
	 SVELTOS("") LATER("kubectl-edit", SPEC("f:m: {.: {}, f:a: {}}")),
	 "excluded added /spec/m by kubectl-edit", "[/spec/m/a]"},
	{"an exclusion is a path and not a prefix", NULL, "spec: {ab: 1}", "spec: {ab: 2}", "",
	 "changed /spec/ab", "[/spec/a]"},
	{"an exclusion of stringData covers data", "v1 Secret", "stringData: {k: a}",
	 "data: {k: Yg==}", "", "excluded changed /data/k", "[/stringData/k]"},
	{"base64 may be wrapped", "v1 Secret", "data: {k: \"YWJj\\nZGVm\"}", "data: {k: YWJjZGVm}",
	 "", ""},
};

static json_t *object_of(const struct row *row, const char *body)
{
	json_auto_t *type = sv_json_split(sv_or(row->kind, "v1 Pod"), ' ');
	json_t *object = document(body);
	json_object_set(object, "apiVersion", json_array_get(type, 0));
	json_object_set(object, "kind", json_array_get(type, 1));
	return object;
}

static char *describe(const struct sv_comparison *comparison)
{
	static const char *const changes[] = {"changed", "removed", "added"};
	static const char *const standings[] = {"", "note ", "doubtful ", "excluded ", "ignored "};
	struct sv_buffer text = {0};
	for (size_t i = 0; i < comparison->count; i++) {
		const struct sv_difference *each = &comparison->all[i];
		sv_buffer_format(&text, "%s%s%s %s%s%s", i ? "; " : "", standings[each->standing],
				 changes[each->change], each->path, *each->manager ? " by " : "",
				 each->manager);
	}
	return sv_buffer_take(&text);
}

TEST(each_trap_gives_its_differences)
{
	for (const struct row *row = rows; row < rows + SV_COUNT(rows); row++) {
		json_auto_t *wanted = object_of(row, row->wanted);
		json_auto_t *live = object_of(row, row->live);
		sv_auto_free char *metadata = sv_format(
			"{creationTimestamp: '" CREATED "', managedFields: [%s]}", row->writers);
		json_object_update_new(sv_json_ensure_object_peek(live, "metadata"),
				       document(metadata));
		json_auto_t *excluded = row->excluded ? document(row->excluded) : NULL;
		struct sv_compare_rules rules = row->rules;
		rules.excluded = excluded;

		sv_auto_comparison comparison = sv_compare(wanted, live, &rules);
		sv_auto_free char *found = describe(&comparison);
		if (!sv_equal(found, row->expected))
			fail_msg("%s: \"%s\", not \"%s\"", row->trap, found, row->expected);
		json_auto_t *predicted = sv_comparison_predict(&comparison, live);
		if (row->predicted)
			assert_document(sv_at(predicted, "spec"), row->predicted);
	}
}

static void check_marks(const char *manager, enum sv_standing standing)
{
	json_auto_t *wanted = document("{apiVersion: v1, kind: Pod, metadata: {}}");
	sv_auto_free char *text = sv_format(
		"{metadata: {labels: {a: b}, annotations: {a: b}, finalizers: [a], managedFields: "
		"[{manager: '%s', fieldsV1: {f:metadata: {f:labels: {f:a: {}}, f:annotations: "
		"{f:a: {}}, f:finalizers: {.: {}, 'v:\"a\"': {}}}}}]}}",
		manager);
	json_auto_t *live = document(text);
	sv_auto_comparison comparison = sv_compare(wanted, live, &(struct sv_compare_rules){0});
	if (comparison.count != 3 || sv_comparison_count(&comparison, standing) != 3)
		fail_msg("%s's marks have another standing", manager);
}

TEST(labels_annotations_and_finalizers_are_drift_only_by_hand)
{
	static const char *const hands[] = {"kubectl-label",
					    "k9s",
					    "Mozilla",
					    "Terraform",
					    "HashiCorp",
					    "OpenAPI-Generator",
					    "python-requests",
					    "Kubernetes Java Client",
					    "node-fetch",
					    "Go-http-client",
					    "kube-rs",
					    "k9s.exe",
					    "curl"};
	static const char *const others[] = {"external-dns", "rancher",
					     "manager",      "node-problem-detector",
					     "ocs-operator", "pulumi-kubernetes-operator",
					     "unknown"};
	for (size_t i = 0; i < SV_COUNT(hands); i++)
		check_marks(hands[i], SV_STANDING_DRIFT);
	for (size_t i = 0; i < SV_COUNT(others); i++)
		check_marks(others[i], SV_STANDING_NOTE);
}

TEST(a_flood_of_differences_is_cut_short)
{
	json_auto_t *wanted = document("{apiVersion: v1, kind: ConfigMap, data: {}}");
	json_auto_t *live = json_deep_copy(wanted);
	for (int i = 0; i < 60000; i++) {
		sv_auto_free char *key = sv_format("key-%d", i);
		json_object_set_new(sv_at(wanted, "data"), key, json_string("x"));
	}
	sv_auto_comparison comparison = sv_compare(wanted, live, &(struct sv_compare_rules){0});
	assert_true(comparison.truncated);
	assert_in_range(comparison.count, 1000, 59999);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_trap_gives_its_differences),
		cmocka_unit_test(labels_annotations_and_finalizers_are_drift_only_by_hand),
		cmocka_unit_test(a_flood_of_differences_is_cut_short),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
