cmocka = dependency('cmocka', required: false)
if not cmocka.found()
  subdir_done()
endif

support = [
  'facts.c',
  'support.c',
  'doc/samples.c',
  'kube/scripted_server.c',
  'template/template_cases.c',
]
unit_support = static_library('support', support,
  include_directories: include_directories('../../plugin'),
  dependencies: [core_internal_dep, cmocka])

programs = [
  'test_encoding.c',
  'test_text.c',
  'base/test_system.c',
  'cel/test_cel.c',
  'controller/test_routing.c',
  'controller/test_stamps.c',
  'desired/test_disguise.c',
  'desired/test_keeping.c',
  'desired/test_memo.c',
  'desired/test_release_action.c',
  'diff/test_diff_answers.c',
  'diff/test_diff_text.c',
  'doc/test_document.c',
  'doc/test_json.c',
  'doc/test_line_diff.c',
  'doc/test_patterns.c',
  'doc/test_manifest.c',
  'doc/test_outline.c',
  'doc/test_quoted.c',
  'doc/test_regex.c',
  'doc/test_secrets.c',
  'doc/test_selector.c',
  'doc/test_yaml.c',
  'drift/test_compare.c',
  'fleet/test_fleet.c',
  'fleet/test_selection.c',
  'health/test_health_binding.c',
  'health/test_health_custom.c',
  'health/test_health_log_tail.c',
  'health/test_health_schedule.c',
  'health/test_health_summary.c',
  'health/test_health_workload.c',
  'karmada/test_karmada_policy.c',
  'kube/test_kube_config.c',
  'kube/test_kube_credential.c',
  'kube/test_kube_http.c',
  'kube/test_kube_memory.c',
  'kube/test_kube_splitter.c',
  'lua/test_lua.c',
  'options/test_options.c',
  'patch/test_patches.c',
  'plugin/test_cli_browse.c',
  'plugin/test_cli_diff.c',
  'plugin/test_cli_health.c',
  'plugin/test_cli_print.c',
  'plugin/test_cli_words.c',
  'reconcile/test_reconcile_repair.c',
  'reconcile/test_reconcile_status.c',
  'report/test_accept.c',
  'report/test_mask.c',
  'report/test_redact.c',
  'report/test_report.c',
  'stale/test_leftovers.c',
  'template/test_template.c',
  'template/test_template_conformance.c',
]

foreach source : programs
  name = source.split('test_')[1].split('.')[0].replace('_', '-')
  tested = source.startswith('plugin/') ? cli_dep : core_internal_dep
  test(name, executable('test-' + name, source, link_with: unit_support,
      dependencies: [tested, cmocka]),
    suite: 'unit', workdir: meson.current_source_dir(), timeout: 300)
endforeach
