core_sources += files(
  'commands.c',
  'flags.c',
  'options.c',
  'reasons.c',
  'verdicts.c',
)
