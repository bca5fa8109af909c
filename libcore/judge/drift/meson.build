core_sources += files(
  'chart_pass.c',
  'edits.c',
  'extras.c',
  'item.c',
  'repair.c',
  'verdict.c',
)
