core_sources += files(
  'claim.c',
  'deployed.c',
  'locals.c',
  'lookup.c',
  'pairing.c',
  'records.c',
  'resource_summaries.c',
)
