core_sources += files(
  'drift.c',
  'facts.c',
  'members.c',
)
