plugin_sources = files(
  'browse/browser.c',
  'browse/command.c',
  'browse/draw.c',
  'browse/feed.c',
  'browse/job.c',
  'browse/keys.c',
  'browse/listing.c',
  'browse/loop.c',
  'browse/members.c',
  'browse/panes.c',
  'browse/screen.c',
  'browse/text.c',
  'browse/writer.c',
  'cli/confirm.c',
  'cli/flags.c',
  'cli/invocation.c',
  'cli/progress.c',
  'cli/run.c',
  'cli/signals.c',
  'cli/terminal.c',
  'commands/clusters.c',
  'commands/diff.c',
  'commands/drift.c',
  'commands/health.c',
  'commands/health_fold.c',
  'commands/health_text.c',
  'commands/installed.c',
  'commands/inventory.c',
  'commands/prune.c',
  'commands/reconcile.c',
  'commands/render.c',
  'commands/snapshot.c',
  'commands/stale.c',
  'commands/stale_text.c',
  'commands/version.c',
  'diff/bearings.c',
  'diff/blocks.c',
  'diff/comment.c',
  'diff/comment_block.c',
  'diff/comment_risks.c',
  'diff/external.c',
  'diff/github.c',
  'diff/hunks.c',
  'diff/rarity.c',
  'diff/remarks.c',
  'diff/stat.c',
  'diff/subjects.c',
  'diff/text.c',
  'diff/verdict.c',
  'print/alike.c',
  'print/annotations.c',
  'print/fold.c',
  'print/gaps.c',
  'print/markdown.c',
  'print/notes.c',
  'print/output.c',
  'print/report.c',
  'print/table.c',
  'print/unified.c',
  'print/width.c',
  'words/commands.c',
  'words/complete.c',
  'words/help.c',
  'words/manual.c',
  'words/parse.c',
  'words/suggest.c',
)
plugin_main = files('main.c')
plugin_c_args = []
plugin_link_args = []
# A sanitizer needs its own malloc to be called directly, and ends the run itself when that fails.
if get_option('b_sanitize') == 'none'
  plugin_main += files('checked_malloc.c')
endif
if get_option('static_plugin')
  plugin_main += files('../krew/static_startup.c')
  plugin_c_args += '-DSV_WRAPPED_MALLOC'
  plugin_link_args += ['-static-pie', '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc']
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
  c_args: plugin_c_args,
  link_args: plugin_link_args,
  dependencies: [cli_dep, cc.find_library('dl', required: false)],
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
