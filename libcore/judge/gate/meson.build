core_sources += files(
  'belongings.c',
  'blame.c',
  'lifts.c',
  'overwrite.c',
  'prerequisites.c',
  'redeploy.c',
  'settings.c',
)
