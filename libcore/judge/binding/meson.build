core_sources += files(
  'binding.c',
  'delivery.c',
  'gaps.c',
  'policy.c',
  'target.c',
  'workload.c',
)

core_sources += files(
  '../../karmada/evidence/asked.c',
  '../../karmada/evidence/digests.c',
  '../../karmada/evidence/intake.c',
  '../../karmada/evidence/overrides.c',
  '../../karmada/evidence/reading.c',
  '../../karmada/evidence/visit.c',
  '../../karmada/evidence/wishes.c',
)
