foreach source : run_command('find', '.', '-name', 'fuzz_*.c', check: true).stdout().split()
  name = source.split('fuzz_')[1].split('.')[0].replace('_', '-')
  executable('fuzz-' + name, source,
    dependencies: core_internal_dep,
    link_args: '-fsanitize=fuzzer')
endforeach
