# Copy to ~/.config/k9s/plugins/sveltos.yaml.
plugins:
  sveltos-drift:
    shortCut: Shift-D
    description: Drift
    scopes: [sveltosclusters, clusters]
    command: sh
    args: [-c, 'kubectl sveltos "$@" --color=always 2>&1 | less -R', sh,
           drift, --context, $CONTEXT, -c, $NAMESPACE/$NAME]
  sveltos-health:
    shortCut: Shift-H
    description: Health
    scopes: [clustersummaries]
    command: sh
    args: [-c, 'kubectl sveltos "$@" --color=always 2>&1 | less -R', sh,
           health, --context, $CONTEXT, -n, $NAMESPACE, clustersummary/$NAME]
  sveltos-usage:
    shortCut: Shift-U
    description: Used by
    scopes: [configmaps, secrets]
    command: sh
    args: [-c, 'kubectl sveltos "$@" --color=always 2>&1 | less -R', sh,
           inventory, --usage, --context, $CONTEXT, -n, $NAMESPACE, $RESOURCE_NAME/$NAME]
