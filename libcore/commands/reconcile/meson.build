core_sources += files(
  'looks.c',
  'plan.c',
  'reconcile.c',
  'redeploys.c',
  'restorations.c',
  'rollout.c',
)
