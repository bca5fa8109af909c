core_sources += files(
  'deployed.c',
  'inventory.c',
  'live.c',
  'locals.c',
  'owner.c',
  'records.c',
  'routing.c',
  'stamps.c',
  'watches.c',
)
