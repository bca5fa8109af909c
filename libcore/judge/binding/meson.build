core_sources += files(
  'binding.c',
  'delivery.c',
  'gaps.c',
  'policy.c',
  'revision.c',
  'target.c',
  'workload.c',
)
