core_sources += files(
  'inventory.c',
  'lineage.c',
  'recorded.c',
  'trace.c',
  'usage.c',
)
