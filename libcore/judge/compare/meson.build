core_sources += files(
  'additions.c',
  'authors.c',
  'items.c',
  'known.c',
  'location.c',
  'managers.c',
  'predict.c',
  'spot.c',
  'values.c',
)
