subdir('policy')

core_sources += files(
  'binding.c',
  'copies.c',
  'plane.c',
  'retention.c',
  'revision.c',
  'stamps.c',
)
