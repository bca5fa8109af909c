core_sources += files(
  'prune.c',
  'targets.c',
)
