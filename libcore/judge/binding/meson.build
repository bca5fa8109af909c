core_sources += files(
  'binding.c',
  'delivery.c',
  'gaps.c',
  'policy.c',
  'target.c',
  'workload.c',
)
