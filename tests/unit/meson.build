cmocka = dependency('cmocka', required: false)
if not cmocka.found()
  subdir_done()
endif

support = run_command('find', '.', '-name', '*.c', '!', '-name', 'test_*', check: true).stdout().split()
unit_support = static_library('support', support, dependencies: [core_internal_dep, cmocka])

foreach source : run_command('find', '.', '-name', 'test_*.c', check: true).stdout().split()
  name = source.split('test_')[1].split('.')[0].replace('_', '-')
  test(name, executable('test-' + name, source, link_with: unit_support,
      dependencies: [core_internal_dep, cmocka]),
    suite: 'unit', workdir: meson.current_source_dir(), timeout: 300)
endforeach
