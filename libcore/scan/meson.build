core_sources += files(
  'change_monitor.c',
  'consent.c',
  'each.c',
  'emitter.c',
  'run.c',
  'selection_check.c',
)
