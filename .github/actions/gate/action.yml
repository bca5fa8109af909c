name: Sveltos merge gate
description: >-
  Previews a pull request on every cluster with kubectl sveltos diff, annotates its files, and keeps
  one comment up to date. Needs kubectl-sveltos, git, curl and jq on PATH, and a kubeconfig.

inputs:
  path:
    description: Files or folders of profiles and sources, one on each line. Folders are read with -R.
  kustomization:
    description: A folder to build with kustomize, as -k does.
  base-ref:
    description: The git revision to compare with. By default, what the pull request is merged into.
  fail-on:
    description: The actions that fail the gate. If it is empty, every change does.
    default: Delete,Conflict,Error
  max-clusters:
    description: Fail a change that reaches more than this many clusters.
  protect:
    description: Fail a change that deletes an object of these kinds, such as Namespace,Secret.
  args:
    description: More arguments for kubectl sveltos diff. Quotes group words; nothing is expanded.
  name:
    description: Tells apart the comments of several gates. By default, the paths and the arguments.
  token:
    description: Writes the comment, for which it needs pull-requests write. If it is empty, there is none.
    default: ${{ github.token }}
  author:
    description: The login that the token comments as, if it is an app's and not a person's.
    default: github-actions[bot]

outputs:
  status:
    description: 0 if the gate passes, 1 if it fails, and 2 if it could not see.
    value: ${{ steps.gate.outputs.status }}

runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      # Inputs reach the script as variables, so none of them is ever read as shell code.
      run: bash "$GITHUB_ACTION_PATH/run"
      env:
        GATE_PATH: ${{ inputs.path }}
        GATE_KUSTOMIZATION: ${{ inputs.kustomization }}
        GATE_BASE_REF: ${{ inputs.base-ref }}
        GATE_FAIL_ON: ${{ inputs.fail-on }}
        GATE_MAX_CLUSTERS: ${{ inputs.max-clusters }}
        GATE_PROTECT: ${{ inputs.protect }}
        GATE_ARGS: ${{ inputs.args }}
        GATE_NAME: ${{ inputs.name }}
        GATE_TOKEN: ${{ inputs.token }}
        GATE_AUTHOR: ${{ inputs.author }}
