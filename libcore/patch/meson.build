core_sources += files(
  'exclusions.c',
  'json_patch.c',
  'list_keys.c',
  'patch.c',
  'strategic.c',
  'target.c',
)
