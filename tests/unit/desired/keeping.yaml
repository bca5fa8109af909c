# `render` and `twin` are two renders of one input, and `earlier` is what was deployed.
- name: a changed value stays beside a regenerated one
  render: {a: new, r: 1}
  twin: {a: new, r: 2}
  earlier: {a: old, r: 3}
  kept: {a: new, r: 3}
  places: [/r]
- name: with nothing earlier, the place is still named
  render: {r: x}
  twin: {r: z}
  kept: {r: x}
  places: [/r]
- name: an item is found by its name
  render: {env: [{name: NEW, value: v}, {name: KEY, value: a}]}
  twin: {env: [{name: NEW, value: v}, {name: KEY, value: b}]}
  earlier: {env: [{name: KEY, value: c}]}
  kept: {env: [{name: NEW, value: v}, {name: KEY, value: c}]}
  places: [/env/1/value]
- name: a line is found by its steady words
  render: {t: "port 2\nkey=ab1 # k\n"}
  twin: {t: "port 2\nkey=ab2 # k\n"}
  earlier: {t: "port 1\nkey=zz9 # k\n"}
  kept: {t: "port 2\nkey=zz9 # k\n"}
  places: [/t]
- name: a change within a regenerated line stays
  render: {u: "db://me:abc@new/x"}
  twin: {u: "db://me:xyz@new/x"}
  earlier: {u: "db://me:qrs@old/x"}
  kept: {u: "db://me:abc@new/x"}
  places: [/u]
- name: what two times share by chance does not count
  render: {at: "2027-01-01 10:00:01"}
  twin: {at: "2027-01-01 10:00:02"}
  earlier: {at: "2026-03-04 05:06:07"}
  kept: {at: "2026-03-04 05:06:07"}
  places: [/at]
- name: nor do their day and month
  render: {at: "at Fri Jan 1 10:00:01 2027 UTC"}
  twin: {at: "at Fri Jan 1 10:00:02 2027 UTC"}
  earlier: {at: "at Mon Mar 4 05:06:07 2026 UTC"}
  kept: {at: "at Mon Mar 4 05:06:07 2026 UTC"}
  places: [/at]
- name: a day that equals the other render's month is not steady
  render: {day: d2027-01-02}
  twin: {day: d2028-02-06}
  earlier: {day: d2001-05-03}
  kept: {day: d2001-05-03}
  places: [/day]
- name: a number beside a random one is no time
  render: {cron: "17 3 * * *"}
  twin: {cron: "42 3 * * *"}
  earlier: {cron: "8 2 * * *"}
  sameInput: true
  kept: {cron: "17 3 * * *"}
  places: [/cron]
- name: words between two random ones count, as do those at either end
  render: {a: "q1 size large r1", b: "large-q1", c: "q1/large", d: "a c q1", e: "q1 size large r1"}
  twin: {a: "q2 size large r2", b: "large-q2", c: "q2/large", d: "a c q2", e: "q2 size large r2"}
  earlier: {a: "q3 size small r3", b: "small-q3", c: "q3/small", d: "a b c q3", e: "q-3 size large r"}
  sameInput: true
  kept: {a: "q1 size large r1", b: "large-q1", c: "q1/large", d: "a c q1", e: "q-3 size large r"}
  places: [/a, /b, /c, /d, /e]
- name: with the same input, a text whose length varies is kept whole
  render: {t: "a\n"}
  twin: {t: "b\nc\n"}
  earlier: {t: "d\n"}
  sameInput: true
  kept: {t: "d\n"}
  places: [/t]
- name: a PEM block is one line, however long
  render: {t: "v: 2\n-----BEGIN KEY-----\nsame\na\n-----END KEY-----\n"}
  twin: {t: "v: 2\n-----BEGIN KEY-----\nsame\nb\nb\n-----END KEY-----\n"}
  earlier: {t: "v: 1\n-----BEGIN KEY-----\nother\n-----END KEY-----\n"}
  kept: {t: "v: 2\n-----BEGIN KEY-----\nother\n-----END KEY-----\n"}
  places: [/t]
- name: a Secret's data is taken line by line too
  render: {kind: Secret, data: {f: az1hCnA9Mgo=}} # k=a p=2
  twin: {kind: Secret, data: {f: az1iCnA9Mgo=}} # k=b p=2
  earlier: {kind: Secret, data: {f: az1jCnA9MQo=}} # k=c p=1
  kept: {kind: Secret, data: {f: az1jCnA9Mgo=}} # k=c p=2
  places: [/data/f]
- name: a shuffled list keeps its earlier order
  render: {l: [a, b, c]}
  twin: {l: [a, c, b]}
  earlier: {l: [b, a, c]}
  kept: {l: [b, a, c]}
  places: [/l]
- name: unless its items have changed
  render: {l: [a, b, c]}
  twin: {l: [a, c, b]}
  earlier: {l: [b, a]}
  kept: {l: [a, b, c]}
  places: [/l]
- name: a regenerated key gives way to the earlier one
  render: {m: {fixed: new, k1: v}}
  twin: {m: {fixed: new, k2: v}}
  earlier: {m: {fixed: old, k0: v}}
  kept: {m: {fixed: new, k0: v}}
  places: [/m]
