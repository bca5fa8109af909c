core_sources += files(
  'affinity.c',
  'claim.c',
  'image.c',
  'manifest.c',
  'overriders.c',
  'placement.c',
  'policies.c',
  'schedule.c',
  'shares.c',
  'workload.c',
)
