# Joins the reports of all shards: jq -s --argjson shards N -f join.jq REPORT...
def place:
  [.cluster, .clusterType, .profile, .feature, (.object | .kind, .namespace, .name, .apiVersion)];

# Every shard repeats what concerns the management cluster.
def distinct: unique | sort_by(place, .message);

def total:
  if .[0] | type == "number" then add
  else map(to_entries[]) | group_by(.key) | map({(.[0].key): map(.value) | total}) | add // {}
  end;

if length != $shards then error("\(length) of \($shards) shards gave a report") else . end
| (map(.gaps[]) | distinct) as $gaps
| add + {
    items: (map(.items[]) | sort_by(place)),
    $gaps,
    notes: (map(.notes[]?) | distinct),
    summary: (map(.summary) | total | .gaps = ($gaps | length))
  }
| if .notes == [] then del(.notes) else . end
