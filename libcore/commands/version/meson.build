core_sources += files(
  'version.c',
)
