core_dependencies = [
  dependency('libcurl', version: '>= 7.80'),
  dependency('jansson', version: '>= 2.14'),
  dependency('yaml-0.1'),
  dependency('openssl'),
  dependency('zlib'),
  dependency('libpcre2-8'),
  dependency('libutf8proc'),
  dependency('lua5.1', 'lua-5.1', 'lua51'),
  dependency('threads'),
  cc.find_library('m', required: false),
]
core_includes = include_directories('.', 'include')

# Each layer uses only those before it.
core_sources = []
foreach layer : ['base', 'doc', 'template', 'patch', 'lua', 'cel', 'options', 'kube', 'fleet',
                 'karmada', 'controller', 'desired', 'live', 'report', 'judge', 'change', 'scan',
                 'commands']
  subdir(layer)
endforeach

core_static = static_library('sveltos', core_sources,
  include_directories: core_includes,
  dependencies: core_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: not meson.is_subproject())

# For the plugin and the tests, which also use helpers that the library does not export.
core_internal_dep = declare_dependency(
  link_with: core_static,
  include_directories: core_includes,
  dependencies: core_dependencies)

version_script = meson.current_source_dir() / 'libsveltos.map'
core_shared = shared_library('sveltos',
  objects: core_static.extract_all_objects(recursive: false),
  dependencies: core_dependencies,
  link_args: host_machine.system() == 'darwin' ? [] : [
    # jansson, libcurl and OpenSSL go on calling our allocators after a dlclose().
    '-Wl,-z,nodelete', '-Wl,--version-script=' + version_script],
  link_depends: version_script,
  version: meson.project_version(),
  soversion: 0,
  install: true)

sveltos_dep = declare_dependency(
  link_with: core_shared,
  include_directories: include_directories('include'))
meson.override_dependency('sveltos', sveltos_dep)

install_headers('include/sveltos/sveltos.h', subdir: 'sveltos')
import('pkgconfig').generate(core_shared,
  description: 'Drift, diff, stale-resource and health checks for Sveltos fleets')
