targets = [
  'fuzz_cel.c',
  'fuzz_compare.c',
  'fuzz_json.c',
  'fuzz_kubeconfig.c',
  'fuzz_lua.c',
  'fuzz_masking.c',
  'fuzz_patch.c',
  'fuzz_release.c',
  'fuzz_scalars.c',
  'fuzz_selector.c',
  'fuzz_splitter.c',
  'fuzz_tar.c',
  'fuzz_template.c',
  'fuzz_text_pair.c',
  'fuzz_toml.c',
  'fuzz_user_file.c',
  'fuzz_yaml.c',
  'fuzz_zone.c',
]

foreach source : targets
  name = source.split('fuzz_')[1].split('.')[0].replace('_', '-')
  executable('fuzz-' + name, source,
    dependencies: core_internal_dep,
    link_args: '-fsanitize=fuzzer')
endforeach
