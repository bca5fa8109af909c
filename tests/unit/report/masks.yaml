# `wanted` and `decoy` are the render, `deployed` an earlier one, `secrets` what is searched for.
- case: a value that the decoy has too is shown, and so is the live one in its place
  wanted: {image: "web:1", password: hunter2}
  decoy: {image: "web:1", password: x}
  live: {image: "web:2", password: hunter2}
  wantedShown: {image: "web:1", password: "***"}
  liveShown: {image: "web:2", password: "***"}
- case: an older value in a secret's place is masked, and said to differ
  wanted: {password: new, pin: 1}
  decoy: {password: x, pin: 4242}
  live: {password: old, pin: {was: a map}}
  wantedShown: {password: "*** (after)", pin: "*** (after)"}
  liveShown: {password: "*** (before)", pin: "*** (before)"}
- case: a public word is not searched, though a Secret holds it; a live one is
  secrets: [shop]
  wanted: {team: shop, url: a}
  decoy: {team: shop, url: a}
  live: {team: shop, url: "http://db/shop"}
  liveShown: {team: shop, url: "http://db/***"}
- case: live-only values show when nothing is masked
  wanted: {a: 1}
  decoy: {a: 1}
  live: {a: 1, added: {b: c}}
  liveShown: {a: 1, added: {b: c}}
- case: beside a masked place, only their keys, names, defaults and stamps do
  wanted: {apiVersion: apps/v1, kind: Deployment, spec: {key: s, env: []}}
  decoy: {apiVersion: apps/v1, kind: Deployment, spec: {key: x, env: []}}
  live:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {projectsveltos.io/owner-name: web, projectsveltos.io/hash: h}}
    spec: {key: s, replicas: 1, paused: true, env: [{name: OLD, value: secret}]}
  liveShown:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {projectsveltos.io/owner-name: web, projectsveltos.io/hash: "***"}}
    spec: {key: "***", replicas: 1, paused: "***", env: [{name: OLD, value: "***"}]}
- case: keys that came from a Secret become one, and take their forerunners along
  wanted: {users: {admin: a, carol: c, dave: d}}
  decoy: {users: {admin: a, x: c}}
  live: {users: {admin: a, bob: b}}
  wantedShown: {users: {admin: a, "***": "*** (after)"}}
  liveShown: {users: {admin: a, "***": "*** (before)"}}
- case: without a decoy only identity and keys show
  wanted: {kind: ConfigMap, metadata: {name: a, labels: {team: t}}, data: {a: "1\n2\n", b: true}}
  wantedShown:
    {kind: ConfigMap, metadata: {name: a, labels: {team: "***"}}, data: {a: "***", b: "***"}}
- case: a name that a Secret shaped is masked
  wanted: {metadata: {name: db-hunter2}}
  decoy: {metadata: {name: db-x}}
  wantedShown: {metadata: {name: "***"}}
- case: named items pair by name, wherever they stand
  wanted: {env: [{name: A, value: open}, {name: B, value: new}]}
  decoy: {env: [{name: A, value: open}, {name: B, value: x}]}
  live: {env: [{name: B, value: old}, {name: A, value: edited}]}
  liveShown: {env: [{name: B, value: "*** (before)"}, {name: A, value: edited}]}
- case: an edited item shows when every secret one is accounted for
  wanted: {args: [--port=80, --key=s]}
  decoy: {args: [--port=80, --key=x]}
  live: {args: [--key=s, --port=81]}
  liveShown: {args: ["***", --port=81]}
- case: otherwise it may be the older secret
  wanted: {args: [--key=new, --port=80]}
  decoy: {args: [--key=x, --port=80]}
  live: {args: [--port=81, --key=old]}
  liveShown: {args: ["*** (before)", "*** (before)"]}
- case: a text loses only its secret lines, however many
  wanted: {file: "port=80\nkey=\nline1\nline2\nlog=on\n"}
  decoy: {file: "port=80\nkey=\nx\nlog=on\n"}
  live: {file: "port=81\nkey=\nline1\nline2\nlog=on\nadded\n"}
  wantedShown: {file: "port=80\nkey=\n***\nlog=on\n"}
  liveShown: {file: "port=81\nkey=\n***\nlog=on\n*** (before)\n"}
- case: once a secret line has changed, any changed line may be its forerunner
  wanted: {file: "key=new\na\nport=80\n"}
  decoy: {file: "key=x\na\nport=80\n"}
  live: {file: "port=81\na\nkey=old\n"}
  liveShown: {file: "*** (before)\na\n*** (before)\n"}
- case: what the deployed render took from a Secret stays masked when a proposal replaces it
  wanted: {key: see-vault, port: 81}
  decoy: {key: see-vault, port: 81}
  deployed: {wanted: {key: S, gone: S, port: 80}, decoy: {key: x, gone: x, port: 80}}
  live: {key: OLD, gone: S, port: 80}
  wantedShown: {key: see-vault, port: 81}
  liveShown: {key: "***", gone: "***", port: 80}
- case: an unchanged secret line is no change when a proposal edits the line beside it
  wanted: {file: "key=s\nport=81\n"}
  decoy: {file: "key=x\nport=81\n"}
  deployed: {wanted: {file: "key=s\nport=80\n"}, decoy: {file: "key=x\nport=80\n"}}
  live: {file: "key=s\nport=80\n"}
  wantedShown: {file: "***\nport=81\n"}
  liveShown: {file: "***\nport=80\n"}
- case: among a release's values, a key may say that it holds a credential
  values: true
  wanted: {adminPassword: typed, existingSecret: db}
  decoy: {adminPassword: typed, existingSecret: db}
  wantedShown: {adminPassword: "***", existingSecret: db}
