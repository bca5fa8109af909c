core_sources += files(
  'chart_pass.c',
  'copy.c',
  'copy_arrival.c',
  'copy_item.c',
  'edits.c',
  'extras.c',
  'fields.c',
  'item.c',
  'object.c',
  'release.c',
  'repair.c',
  'verdict.c',
)
