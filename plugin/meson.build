plugin_sources = files(run_command('find', '.', '-name', '*.c', check: true).stdout().split())
plugin_link_args = []
if get_option('static_plugin')
  plugin_sources += files('../krew/static_startup.c')
  plugin_link_args += '-static-pie'
endif

# The ncurses of macOS handles wide characters under its plain name.
curses = dependency(host_machine.system() == 'darwin' ? 'curses' : 'ncursesw')

plugin = executable('kubectl-sveltos', plugin_sources,
  link_whole: core_static,
  link_args: plugin_link_args,
  dependencies: [core_internal_dep, curses],
  install: true)
