plugin_sources = files(run_command('find', '.', '-name', '*.c', '!', '-name', 'main.c', check: true).stdout().split())
plugin_main = files('main.c')
plugin_link_args = []
if get_option('static_plugin')
  plugin_main += files('../krew/static_startup.c')
  plugin_link_args += '-static-pie'
endif

# The ncurses of macOS handles wide characters under its plain name.
curses = dependency(host_machine.system() == 'darwin' ? 'curses' : 'ncursesw')

# All but main(), so that unit tests can link it too.
cli_static = static_library('cli', plugin_sources,
  dependencies: [core_internal_dep, curses],
  pic: true)
cli_dep = declare_dependency(
  link_with: cli_static,
  include_directories: include_directories('.'),
  dependencies: [core_internal_dep, curses])

plugin = executable('kubectl-sveltos', plugin_main,
  link_args: plugin_link_args,
  dependencies: cli_dep,
  install: true)

install_data('kubectl_complete-sveltos',
  install_dir: get_option('bindir'),
  install_mode: 'rwxr-xr-x')

# The plugin writes its own manual pages, from the table that --help reads.
if meson.can_run_host_binaries()
  custom_target('manual',
    output: 'man1',
    command: [plugin, '__manual', '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir'))
endif
