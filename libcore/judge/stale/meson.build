core_sources += files(
  'contents.c',
  'copy.c',
  'leftover.c',
  'object.c',
  'proofs.c',
  'prunable.c',
  'record.c',
  'release.c',
  'removal.c',
)
