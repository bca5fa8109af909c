core_sources += files(
  'hunt.c',
  'inventory.c',
  'lineage.c',
  'member_trace.c',
  'placed.c',
  'recorded.c',
  'trace.c',
  'usage.c',
)
