core_sources += files(
  'compat.c',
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
