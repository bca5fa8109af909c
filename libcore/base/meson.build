core_sources += files(
  'allocators.c',
  'buffer.c',
  'clock.c',
  'encoding.c',
  'error.c',
  'file.c',
  'map.c',
  'memory.c',
  'pool.c',
  'process.c',
  'teardown.c',
  'text.c',
)
