core_sources += files(
  'chart_pairs.c',
  'claim.c',
  'deployed.c',
  'locals.c',
  'lookup.c',
  'pairing.c',
  'records.c',
  'resource_summaries.c',
)
