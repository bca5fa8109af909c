subdir('evidence')
subdir('member')
subdir('policy')

core_sources += files(
  'binding.c',
  'plane.c',
)
