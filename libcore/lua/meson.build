core_sources += files(
  'bridge.c',
  'matcher.c',
  'modules.c',
  'operators.c',
  'patterns.c',
  'sandbox.c',
  'script.c',
  'standard.c',
  'table_library.c',
  'tables.c',
  'tokens.c',
  'translate.c',
)
