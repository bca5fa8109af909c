core_sources += files(
  'options.c',
)
