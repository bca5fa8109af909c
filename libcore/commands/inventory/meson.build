core_sources += files(
  'inventory.c',
  'lineage.c',
  'member_trace.c',
  'object_search.c',
  'placed.c',
  'recorded.c',
  'trace.c',
  'usage.c',
)
