core_sources += files(
  'cluster.c',
  'deletion.c',
  'dependency.c',
  'deploys.c',
  'liveness.c',
  'progress.c',
  'release.c',
  'rule.c',
  'suggest.c',
  'summary.c',
  'undeployed.c',
  'verdict.c',
)
