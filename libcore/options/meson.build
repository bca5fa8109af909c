core_sources += files(
  'commands.c',
  'flags.c',
  'options.c',
  'verdicts.c',
)
