core_sources += files(
  'claims.c',
  'cluster.c',
  'finish.c',
  'fleet_wanted.c',
  'masters.c',
  'objects.c',
  'records.c',
  'releases.c',
  'site.c',
  'stale.c',
  'sweep.c',
  'works.c',
)
