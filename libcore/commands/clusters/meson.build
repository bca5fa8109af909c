core_sources += files(
  'clusters.c',
)
