# Rules by their outcome. cel-go 0.26 and 0.31 give the same, except where it is `unsupported`.
- resource:
    metadata: {name: web-1, namespace: shop, generation: 4, labels: {app: web, a.b/c: "12"}}
    spec: {replicas: 3, ratio: 0.5, whole: 2.0, paused: null, ports: [80, 443], wait: 1h30m}
    status:
      observedGeneration: 4
      readyReplicas: 2
      note: héllo
      conditions:
      - {type: Odd}
      - {type: Ready, status: "True", at: "2024-02-29T23:30:00.25+01:00"}

  holds:
  - resource.status.observedGeneration == resource.metadata.generation
  - resource.status.readyReplicas * 2 > resource.spec.replicas
  - resource.metadata.namespace in ['shop', 'bank'] && 'a.b/c' in resource.metadata.labels
  - resource.metadata.labels['a.b/c'] == "12" && int(dyn(resource.metadata.labels['a.b/c'])) == 12
  - type(resource.spec.whole) == int && type(resource.spec.ratio) == double
  - resource.spec.replicas == 3.0 && resource.spec.replicas < 4u && resource.spec.ratio < 1
  - dyn(-1) < 0u && 18446744073709551615u > dyn(9223372036854775807)
  - has(resource.spec.paused) && resource.spec.paused == null && !has(resource.spec.absent)
  - "!has(resource.spec.paused.inner) && !has(resource.metadata.name.inner)"
  - resource.absent || true
  - "!(resource.absent && false) && !(false && 1 / 0 == 1)"
  - "(true ? 1 : 1 / 0) == 1 && (false ? 1 : true ? 2 : 3) == 2"
  - 1 + 2 * 3 - 8 / 3 == 5 && -7 % 3 == -1 && 7u / 2u == 3u && 1.0 / 4.0 == .25 && 0x1F == 31
  - -9223372036854775808 < 0 && --2 == 2 && 2 -1 == 1 && 1e2 == 100.0
  - resource.status.conditions.exists(c, c.status == 'True')
  - "!resource.status.conditions.all(c, c.status == 'False')"
  - resource.status.conditions.exists_one(c, c.type == 'Ready') && ![1, 1].exists_one(n, n == 1)
  - resource.status.conditions.filter(c, has(c.at)).map(c, c.type) == ['Ready']
  - resource.spec.ports.map(p, p > 100, p + 1) == [444] && [].all(x, false)
  - "[[1], [2]].all(x, x.all(x, x > 0)) && [1].all(x, [2].all(y, x < y))"
  - "'app' in resource.metadata.labels.map(k, k) && resource.metadata.labels.filter(k, k == 'app')[0] == 'app'"
  - resource.spec.ports.filter(p, p > 100).size() > 0.5
  - resource.spec.ports + [1] == [80, 443, 1] && resource.spec.ports[dyn(1.0)] == 443
  - "resource.metadata.labels == {'a.b/c': '12', 'app': 'web'} && {1: 'a'}[dyn(1u)] == 'a'"
  - size(resource.status.note) == 5 && bytes(resource.status.note).size() == 6
  - resource.metadata.name.startsWith('web') && 'abc'.endsWith('bc') && 'abc'.contains('')
  - resource.metadata.name.matches(r'^\w+-\d$') && !matches('a\n', 'a$')
  - |
    '\xe9\u00e9\351' == 'ééé' && b'\xe9' != bytes('é') // a comment
      && """a"b""" == 'a\"b' && 'a' + 'b' < 'b'
  - string(1.5) + string(1e21) + string(2u) + string(true) + string(b'x') == '1.51e+212truex'
  - int(-1.9) == -1 && uint('7') == 7u && double('1e3') == 1000.0 && bool('T')
  - duration(resource.spec.wait) == duration('90m') && string(duration('1.5s')) == '1.5s'
  - duration('100m').getHours() == 1 && duration('2.5s').getMilliseconds() == 2500
  - timestamp(resource.status.conditions[1].at) - timestamp('2024-02-29T22:30:00Z') == duration('250ms')
  - string(timestamp(resource.status.conditions[1].at) + duration('1h')) == '2024-03-01T00:30:00.25+01:00'
  - timestamp(resource.status.conditions[1].at).getHours() == 22 && int(timestamp(60)) == 60
  - timestamp(0).getMonth() == 0 && timestamp(0).getDate() == 1 && timestamp(0).getDayOfWeek() == 4
  - timestamp(0).getMinutes('-00:20') == 40 && timestamp(0).getFullYear('-01:00') == 1969

  is_false:
  - resource.status.readyReplicas == resource.spec.replicas
  - resource.spec.replicas == '3'
  - resource.spec.ports == [443, 80]
  - double('NaN') == double('NaN')
  - 1 in resource.metadata.labels

  # With a part of the message.
  fails:
  - [resource.status.absent == 1, "no such key: absent"]
  - [has(resource.absent.inner), "no such key: absent"]
  - [resource.absent || false, "no such key"]
  - [resource.spec.replicas && true, does not take int]
  - ["resource.status.conditions.all(c, c.status == 'True')", "no such key: status"]
  - ["resource.status.conditions.exists_one(c, c.status == 'True')", "no such key: status"]
  - ["resource.spec.paused.all(x, true)", does not take null_type]
  - ["resource.spec.ports[2] == 1", no such item]
  - [resource.spec.replicas + 0.5 > 1.0, + does not take int and double]
  - [resource.metadata.name > 1, "> does not take string and int"]
  - [9223372036854775807 + 1 > 0, out of range]
  - [-9223372036854775808 / -1 > 0, out of range]
  - [0u - 1u > 0u, out of range]
  - [1 % 0 == 0, division by zero]
  - [int(1e19) > 0, out of range]
  - [duration('1d') > duration('1h'), largest unit is h]
  - [timestamp('9999-12-31T23:59:59Z') + duration('1s') > timestamp(0), out of range]
  - ["'a'.matches('(?=a)')", invalid pattern]
  - [resource.spec.replicas, "it gives int, not bool"]
  # cel-go takes the value of an index into dyn for the first type that fits.
  - ["int(resource.metadata.labels['a.b/c']) == 12", int does not take string]

  invalid:
  - ["", "expected a value, but the rule ends"]
  - [resource.a = 1, "column 12: expected an operator, not ="]
  - ["true &&\n  (1", "line 2, column 5: expected )"]
  - [obj.status.ready, there is no variable obj; the object is called resource]
  - [true || 1 + 'a' == 2, + does not take int and string]
  - [size(resource.a) > 1.5, "> does not take int and double"]
  - ["true ? 1 : 'a'", different types]
  - ["[1].all(x, x)", "expected bool, not int"]
  - ["1.all(x, true)", expected a list or a map]
  - [resource.a.lowerAscii() == 'a', "no such method: lowerAscii()"]
  - ["resource.?a.orValue(true)", use has()]
  - ["has(resource['a'])", has() takes a field]
  - ["resource[null]", an index cannot be null_type]
  - ["'a\\d' == ''", unknown escape]
  - ["'a == 1", no closing ']
  - [9223372036854775808 > 0, out of range]
  - ["resource.a == ‘b’", not the character U+2018]
  - [namespace == 'a', reserved word]

  unsupported:
  - ["resource.metadata.labels.map(k, k)[0] == 'app'", left to chance]
  - [type(duration('1s')) == google.protobuf.Duration, cannot be evaluated here]
  - ["resource.metadata.labels.`a.b/c` == '12'", only some releases]
  - ["timestamp('2024-01-01T1:00:00Z') > timestamp(0)", only some releases]
  - ["[int].all(t, t == int)", a macro over types]
  - [double('NaN') < 1.0, releases differ]
  - ["{1: 1, 1: 2}[1] == 2", repeats a key]
