plugin_sources = files(run_command('find', '.', '-name', '*.c', check: true).stdout().split())

plugin = executable('kubectl-sveltos', plugin_sources,
  link_whole: core_static,
  dependencies: [core_internal_dep, dependency('ncursesw')],
  install: true)
