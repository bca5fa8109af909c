core_sources += files(
  'bridge.c',
  'matcher.c',
  'modules.c',
  'patterns.c',
  'sandbox.c',
  'script.c',
  'standard.c',
)
