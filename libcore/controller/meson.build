core_sources += files(
  'compat/repairs.c',
  'compat/running.c',
  'compat/stamps.c',
  'failure.c',
  'freshness.c',
  'helm_release.c',
  'holds.c',
  'owner.c',
  'resource_summary.c',
  'spec_copy.c',
  'stamps.c',
  'status.c',
)
