core_sources += files(
  'change_monitor.c',
  'checks.c',
  'consent.c',
  'emitter.c',
  'find.c',
  'gates.c',
  'jobs.c',
  'members.c',
  'poll.c',
  'run.c',
  'scan.c',
)
