project('kubectl-sveltos', 'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized', 'b_pie=true'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_DARWIN_C_SOURCE',
  '-DSV_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow', '-Wformat=2', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
    '-Wno-format-nonliteral', '-Wno-missing-field-initializers'),
  language: 'c')

subdir('libcore')
subdir('plugin')
if get_option('tests')
  subdir('tests')
endif
