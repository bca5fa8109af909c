core_sources += files(
  'asked.c',
  'digests.c',
  'intake.c',
  'overrides.c',
  'reading.c',
  'revision.c',
  'visit.c',
  'wishes.c',
)
