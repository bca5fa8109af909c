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
- name: with unchanged input, nor does any other word
  render: {at: "Fri 10:00:01"}
  twin: {at: "Fri 10:00:02"}
  earlier: {at: "Mon 05:06:07"}
  loosely: true
  kept: {at: "Mon 05:06:07"}
  places: [/at]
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
