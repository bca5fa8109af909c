core_sources += files(
  'draft.c',
  'snapshot.c',
)
