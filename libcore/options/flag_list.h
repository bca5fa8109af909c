/*
 * Every flag. Parsing, help, completion, the manual pages and struct sv_options all come from this
 * list. Each row is (kind, field, name, commands, help), then any members of struct sv_flag.
 *
 * FLAG   makes the field of struct sv_options.
 * AGAIN  gives an earlier FLAG other help, for other commands.
 * PLAIN  has no field: the flag is for the plugin's printers, or for sv_endpoint_load().
 */
// clang-format off
#define SECTION SV_SECTION_COMMAND
FLAG(SWITCH, strict, "strict", SV_DRIFT, "Count what other controllers add or fill in as drift")
FLAG(LIST, ignore_manager, "ignore-manager", SV_DRIFT,
     "Leave out what this field manager wrote; * and ? match", "NAME")

FLAG(LIST, filename, "filename", SV_DIFF,
     "Proposed profiles, sources and clusters: a file, a directory or -", "FILE", 'f',
     .offer = SV_OFFER_FILES)
AGAIN(LIST, filename, "filename", SV_RENDER,
      "Profiles, sources and clusters to render: a file, a directory or -", "FILE", 'f',
      .offer = SV_OFFER_FILES)
AGAIN(LIST, filename, "filename", SV_HEALTH,
      "With --wait, first wait until the management cluster holds these files", "FILE", 'f',
      .offer = SV_OFFER_FILES)
FLAG(SWITCH, recursive, "recursive", SV_TAKE_FILES, "Read the subdirectories of -f too",
     .letter = 'R', .own = true)
FLAG(TEXT, kustomize, "kustomize", SV_TAKE_FILES, "Take the files from a kustomization",
     "DIR", 'k', .offer = SV_OFFER_DIRECTORIES, .own = true)
FLAG(LIST, deletions, "delete", SV_DIFF, "Preview the removal of a profile, source, set or cluster",
     "KIND/[NS/]NAME")
FLAG(SWITCH, only_proposed, "only-proposed", SV_DIFF,
     "Leave out what would change without the proposal too")
FLAG(LIST, base, "base", SV_DIFF,
     "What -f, -k or --source held before; only the difference is proposed", "[KIND/NS/NAME=]DIR",
     .offer = SV_OFFER_FILES)
FLAG(TEXT, base_ref, "base-ref", SV_DIFF, "The same, from this git revision of those paths", "REF")
FLAG(TEXT, new_cluster, "new-cluster", SV_DIFF, "Preview the onboarding of a cluster", "NS/NAME")
FLAG(TEXT, labels, "labels", SV_DIFF, "The labels of --new-cluster", "KEY=VALUE,...")
FLAG(NUMBER, max_clusters, "max-clusters", SV_DIFF,
     "Fail a change that reaches more than this many clusters", "N", .initial = INT_MAX,
     .most = INT_MAX)
FLAG(LIST, protect, "protect", SV_DIFF, "Fail a change that deletes an object of these kinds",
     "KIND,...")
FLAG(SWITCH, reported, "reported", SV_DIFF,
     "Show the ClusterReports that Sveltos wrote for DryRun profiles")
FLAG(NUMBER, unified, "unified", SV_DIFF, "Lines of context around a change (default 3)", "N", 'U',
     .initial = 3, .most = INT_MAX)
FLAG(SWITCH, full, "full", SV_DIFF, "Show the whole of created and deleted objects")
PLAIN(SWITCH, "stat", SV_DIFF, "Count the changed lines in place of the diffs", .for_printers = true)

FLAG(SWITCH, offline, "offline", SV_RENDER, "Read only the files, never a cluster")
FLAG(SWITCH, no_stamps, "no-stamps", SV_RENDER,
     "Leave out the labels and annotations that Sveltos and Helm add")

FLAG(SWITCH, include_namespaces, "include-namespaces", SV_STALE | SV_PRUNE,
     "Count a Namespace as prunable, if all that it holds is", .own = true)
FLAG(SWITCH, include_crds, "include-crds", SV_STALE | SV_PRUNE,
     "Count a CRD as prunable, if all objects of its kind are", .own = true)
FLAG(SWITCH, include_volumes, "include-volumes", SV_STALE | SV_PRUNE,
     "Count volumes, claims and their snapshots as prunable", .own = true)
FLAG(SWITCH, include_profiles, "include-profiles", SV_STALE | SV_PRUNE,
     "Count profiles, their generators, sets and clusters as prunable", .own = true)
FLAG(SWITCH, allow_empty, "allow-empty", SV_STALE | SV_PRUNE,
     "Count objects as prunable when their feature renders nothing at all", .own = true)

FLAG(SWITCH, shallow, "shallow", SV_HEALTH, "Read the management cluster only")
FLAG(SWITCH, wait, "wait", SV_HEALTH, "Wait until all that is selected is healthy")
FLAG(DURATION, timeout, "timeout", SV_HEALTH, "How long to wait (default 5m)", "DURATION",
     .initial = 300000)
FLAG(TEXT, goal, "for", SV_HEALTH, "The state that counts as success: healthy (default) or applied",
     "STATE", .choices = SV_WORDS("healthy", "applied"))
FLAG(TEXT, min_healthy, "min-healthy", SV_HEALTH, "Pass once this many bindings are healthy",
     "N|P%")
FLAG(TEXT, skip, "skip", SV_HEALTH, "Leave out the bindings in these states",
     "STATE,...", .choices = SV_WORDS("Suspended", "Unreachable"))
FLAG(SWITCH, logs, "logs", SV_HEALTH, "Add the last lines of each failing container's log")
FLAG(DURATION, stuck_after, "stuck-after", SV_HEALTH,
     "What makes no progress for this long is Unhealthy (default 15m; 0: never)", "DURATION",
     .initial = 900000)

FLAG(SWITCH, force, "force", SV_RECONCILE,
     "Deploy all that is selected, drifted or not, even if what ships is unknown or a failed "
     "release may be uninstalled")
FLAG(SWITCH, direct, "direct", SV_RECONCILE,
     "Write drifted objects from here, without the controller")
FLAG(SWITCH, remove_added, "remove-added", SV_RECONCILE,
     "With --direct, also remove fields that were added by hand")
FLAG(SWITCH, no_wait, "no-wait", SV_RECONCILE, "Do not wait for the result, nor compare again")
AGAIN(DURATION, timeout, "timeout", SV_RECONCILE, "How long to wait for each cluster (default 5m)",
      "DURATION", .initial = 300000)
FLAG(NUMBER, max_concurrent, "max-concurrent", SV_RECONCILE,
     "How many clusters are repaired at a time (default 5)", "N", .initial = 5, 1, 512)
FLAG(SWITCH, keep_going, "keep-going", SV_RECONCILE, "Go on to other clusters after one has failed")
AGAIN(LIST, ignore_manager, "ignore-manager", SV_RECONCILE,
      "Do not count what this field manager wrote as drift; * and ? match", "NAME")

FLAG(LIST, kind, "kind", SV_INVENTORY, "Only objects of this kind, or helmrelease", "KIND")
FLAG(SWITCH, usage, "usage", SV_INVENTORY, "List the sources that profiles read, and for whom")
FLAG(SWITCH, recorded, "recorded", SV_INVENTORY,
     "Look KIND/NAME up in the records, and contact no managed cluster")

PLAIN(SWITCH, "client", SV_SHOW_VERSION, "Only the plugin's version: contact no cluster",
      .for_printers = true)

FLAG(LIST, profile, "profile", SV_TAKE_PROFILES, "Only this profile", "[KIND/][NS/]NAME", 'p',
     .offer = SV_OFFER_PROFILES)
FLAG(TEXT, namespace, "namespace", SV_TAKE_OBJECTS | SV_BROWSE, "Only this namespace", "NAME", 'n')
FLAG(SWITCH, all_namespaces, "all-namespaces", SV_TAKE_OBJECTS,
     "Every namespace in scope, which is the default", .letter = 'A')
FLAG(TEXT, fail_on, "fail-on", SV_JUDGES, "Only these raise the exit status", "VALUE,...",
     .offer = SV_OFFER_VERDICTS)
FLAG(SWITCH, all, "all", SV_JUDGES & ~SV_HEALTH, "Also list what is in order")
AGAIN(SWITCH, all, "all", SV_HEALTH, "Name the healthy bindings too")
FLAG(TEXT, accept, "accept", SV_DRIFT | SV_STALE | SV_HEALTH | SV_WRITERS | SV_BROWSE,
     "Known findings, which are shown but do not raise the exit status", "FILE",
     .offer = SV_OFFER_FILES)
FLAG(SWITCH, yes, "yes", SV_WRITERS, "Do not ask", .letter = 'y')
FLAG(SWITCH, dry_run, "dry-run", SV_WRITERS, "Show the changes and send nothing")
FLAG(LIST, source, "source", SV_TAKE_SOURCES, "A local checkout in place of a Flux source",
     "KIND/NS/NAME=DIR")
FLAG(SWITCH, allow_remote, "allow-remote", SV_TAKE_SOURCES,
     "Contact any address that a profile or file names, with the login that it names")
#undef SECTION

#define SECTION SV_SECTION_FLEET
FLAG(LIST, managed_cluster, "managed-cluster", SV_TAKE_CLUSTERS, "Only this managed cluster",
     "[[TYPE/]NS/]NAME", 'c', .offer = SV_OFFER_CLUSTERS)
FLAG(TEXT, selector, "selector", SV_TAKE_CLUSTERS, "Only managed clusters with these labels",
     "SELECTOR", 'l')
FLAG(TEXT, shard, "shard", SV_TAKE_CLUSTERS, "Only part I of N of the clusters, to split a run", "I/N")
FLAG(LIST, cluster_kubeconfig, "cluster-kubeconfig", SV_TAKE_CLUSTERS,
     "Reach a managed cluster through this kubeconfig", "[TYPE/]NS/NAME=FILE")
FLAG(LIST, cluster_context, "cluster-context", SV_TAKE_CLUSTERS,
     "Reach a managed cluster through this context of your kubeconfig", "[TYPE/]NS/NAME=CONTEXT")
FLAG(SWITCH, allow_exec, "allow-exec", SV_TAKE_CLUSTERS,
     "Let a kubeconfig from a Secret run a program or read local files")
FLAG(TEXT, agent_mode, "agent-mode", SV_TAKE_CLUSTERS,
     "Where drift agents run, in place of what is detected", "MODE",
     .choices = SV_WORDS("agent", "agentless"))
FLAG(NUMBER, concurrency, "concurrency", SV_TAKE_CLUSTERS, "How many clusters to examine at once",
     "N", .initial = 64, 1, 512)
FLAG(OPTIONAL, allow_gaps, "allow-gaps", SV_TAKE_CLUSTERS,
     "Gaps, or those with these reasons, do not raise the exit status", "REASON,...",
     .offer = SV_OFFER_GAP_REASONS)
#undef SECTION

#define SECTION SV_SECTION_CONNECTION
FLAG(TEXT, kubeconfig, "kubeconfig", SV_CONNECT, "The kubeconfig of the management cluster", "FILE",
     .offer = SV_OFFER_FILES)
PLAIN(TEXT, "context", SV_CONNECT, "The kubeconfig context of the management cluster", "NAME")
FLAG(TEXT, from, "from", SV_CONNECT, "Read a snapshot instead of the clusters", "DIR",
     .offer = SV_OFFER_DIRECTORIES)
FLAG(TEXT, config, "config", SV_CONNECT, "This plugin's configuration file", "FILE",
     .offer = SV_OFFER_FILES)
FLAG(SWITCH, show_secrets, "show-secrets", SV_CONNECT, "Do not mask Secret values")
FLAG(NUMBER, verbosity, "v", SV_CONNECT, "From 6 up, log each request to stderr", "LEVEL", 'v',
     .most = 100)
#undef SECTION

#define SECTION SV_SECTION_KUBECTL
PLAIN(TEXT, "as", SV_CONNECT, "The user to impersonate", "USER")
PLAIN(LIST, "as-group", SV_CONNECT, "A group to impersonate", "GROUP")
PLAIN(TEXT, "as-uid", SV_CONNECT, "The UID to impersonate", "UID")
PLAIN(LIST, "as-user-extra", SV_CONNECT, "An extra field to impersonate", "KEY=VALUE")
PLAIN(TEXT, "cache-dir", SV_CONNECT, "The cache directory", "DIR", .offer = SV_OFFER_DIRECTORIES)
PLAIN(TEXT, "certificate-authority", SV_CONNECT, "The certificate authority to trust", "FILE",
      .offer = SV_OFFER_FILES)
PLAIN(TEXT, "client-certificate", SV_CONNECT, "The client certificate for TLS", "FILE",
      .offer = SV_OFFER_FILES)
PLAIN(TEXT, "client-key", SV_CONNECT, "The client key for TLS", "FILE", .offer = SV_OFFER_FILES)
PLAIN(TEXT, "cluster", SV_CONNECT, "The kubeconfig cluster to use; -c chooses managed clusters",
      "NAME")
PLAIN(SWITCH, "disable-compression", SV_CONNECT, "Do not ask for compressed replies")
PLAIN(SWITCH, "insecure-skip-tls-verify", SV_CONNECT, "Do not check the server's certificate")
PLAIN(TEXT, "password", SV_CONNECT, "The password for basic authentication", "PASSWORD")
FLAG(DURATION, request_timeout, "request-timeout", SV_CONNECT, "How long to wait for one request",
     "DURATION")
PLAIN(TEXT, "server", SV_CONNECT, "The address of the API server", "URL", 's')
PLAIN(TEXT, "tls-server-name", SV_CONNECT, "The name to check the server's certificate for", "NAME")
PLAIN(TEXT, "token", SV_CONNECT, "A bearer token", "TOKEN")
PLAIN(TEXT, "user", SV_CONNECT, "The kubeconfig user to use", "NAME")
PLAIN(TEXT, "username", SV_CONNECT, "The user name for basic authentication", "NAME")
#undef SECTION

#define SECTION SV_SECTION_OUTPUT
PLAIN(TEXT, "output", SV_EVERY_COMMAND & ~SV_BROWSE, "In place of text for people", "FORMAT", 'o',
      SV_WORDS("wide", "json", "yaml", "name"), .for_printers = true)
PLAIN(SWITCH, "no-headers", SV_EVERY_COMMAND & ~SV_BROWSE,
      "No table headings; notes, gaps and the summary go to stderr", .for_printers = true)
PLAIN(SWITCH, "no-pager", SV_EVERY_COMMAND & ~SV_BROWSE, "Do not send long output through $PAGER",
      .for_printers = true)
PLAIN(OPTIONAL, "color", SV_EVERY_COMMAND, "When to use colour", "WHEN",
      .choices = SV_WORDS("auto", "always", "never"), .for_printers = true)
PLAIN(SWITCH, "help", SV_EVERY_COMMAND, "Show the help", .letter = 'h', .for_printers = true)
#undef SECTION

#define SECTION SV_SECTION_NONE
FLAG(SWITCH, partial, "partial", SV_CONNECT, "Send each cluster's results as soon as they are there")
#undef SECTION

#undef FLAG
#undef AGAIN
#undef PLAIN
// clang-format on
