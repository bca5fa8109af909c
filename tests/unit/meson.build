cmocka = dependency('cmocka', required: false)
if not cmocka.found()
  subdir_done()
endif

support = run_command('find', '.', '-name', '*.c', '!', '-name', 'test_*', check: true).stdout().split()
unit_support = static_library('support', support,
  include_directories: include_directories('../../plugin'),
  dependencies: [core_internal_dep, cmocka])

foreach source : run_command('find', '.', '-name', 'test_*.c', check: true).stdout().split()
  name = source.split('test_')[1].split('.')[0].replace('_', '-')
  tested = source.startswith('./plugin/') ? cli_dep : core_internal_dep
  test(name, executable('test-' + name, source, link_with: unit_support,
      dependencies: [tested, cmocka]),
    suite: 'unit', workdir: meson.current_source_dir(), timeout: 300)
endforeach
