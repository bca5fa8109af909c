core_sources += files(
  'charts.c',
  'direct.c',
  'pending_changes.c',
  'redeploy.c',
  'repair.c',
  'restoration.c',
  'status.c',
)
