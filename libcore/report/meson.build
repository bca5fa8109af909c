core_sources += files(
  'explain.c',
  'explain_lines.c',
  'mask.c',
  'mask_renders.c',
)
