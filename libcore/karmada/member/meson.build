core_sources += files(
  'copies.c',
  'retention.c',
  'stamps.c',
)
