"""How much the sweeps did, by the words with which the end of a run says it."""

from collections import Counter

COUNTS: Counter[str] = Counter()
