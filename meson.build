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
    '-Werror=implicit-function-declaration',
    '-Wno-format-nonliteral', '-Wno-missing-field-initializers'),
  language: 'c')

# Hardening. Fortified calls need the optimiser, and would hide faults from the sanitizers.
if get_option('optimization') not in ['0', 'plain'] and get_option('b_sanitize') == 'none'
  hardening = ['-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=2', '-fstack-protector-strong']
  if host_machine.system() == 'linux'
    hardening += cc.get_supported_arguments(
      '-fstack-clash-protection', '-fcf-protection', '-mbranch-protection=standard')
    add_project_link_arguments('-Wl,-z,relro,-z,now,-z,noexecstack', language: 'c')
  endif
  add_project_arguments(hardening, language: 'c')
endif

if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

subdir('libcore')
if not meson.is_subproject()
  subdir('plugin')
  subdir('tests')
endif
