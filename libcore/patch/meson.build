core_sources += files(
  'defaults.c',
  'exclusions.c',
  'glance.c',
  'immutable.c',
  'json_patch.c',
  'list_keys.c',
  'patch.c',
  'strategic.c',
  'target.c',
  'three_way.c',
)
