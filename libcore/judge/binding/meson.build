core_sources += files(
  'binding.c',
  'target.c',
)
