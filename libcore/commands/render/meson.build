core_sources += files(
  'inputs.c',
  'render.c',
)
