core_dependencies = [
  dependency('libcurl', version: '>= 7.77'),
  dependency('jansson', version: '>= 2.14'),
  dependency('yaml-0.1'),
  dependency('openssl'),
  dependency('zlib'),
  dependency('libpcre2-8'),
  dependency('lua5.1', 'lua-5.1', 'lua51'),
  dependency('threads'),
  cc.find_library('m', required: false),
]
core_includes = include_directories('.', 'include')
core_sources = files(run_command('find', '.', '-name', '*.c', check: true).stdout().split())

core_static = static_library('sveltos', core_sources,
  include_directories: core_includes,
  dependencies: core_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true)

# For the plugin and the tests, which also use helpers that the library does not export.
core_internal_dep = declare_dependency(
  link_with: core_static,
  include_directories: core_includes,
  dependencies: core_dependencies)
