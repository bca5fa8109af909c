core_sources += files(
  'attempts.c',
  'backup.c',
  'deletion.c',
  'redeploy.c',
  'restore.c',
)
