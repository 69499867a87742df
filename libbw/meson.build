public_headers = files(
  'include/bw/bw.h',
  'include/bw/effect.h',
  'include/bw/error.h',
  'include/bw/evidence.h',
  'include/bw/gate.h',
  'include/bw/ledger.h',
  'include/bw/policy.h',
  'include/bw/repo.h',
  'include/bw/text.h',
  'include/bw/undo.h',
  'include/bw/watch.h',
  'include/bw/workflow.h',
)
public_include = include_directories('include')
private_include = include_directories('.', 'include')

base_sources = files(
  'base/canonical.c',
  'base/child.c',
  'base/clock.c',
  'base/error.c',
  'base/file.c',
  'base/folder_watch.c',
  'base/grammar.c',
  'base/hash.c',
  'base/host.c',
  'base/js.c',
  'base/mask.c',
  'base/patch.c',
  'base/path.c',
  'base/platform.c',
  'base/scope.c',
  'base/str.c',
  'base/text.c',
  'base/written.c',
)

# The hosts' descriptors are data, and are linked in so that every user of the library guards their files.
host_rows = ''
foreach host : hosts
  base_sources += files('../bw-hooks' / host / 'descriptor.c')
  host_rows += ' EACH(@0@)'.format(host)
endforeach
base_sources += configure_file(input: 'base/hosts.c.in', output: 'hosts.c',
  configuration: {'HOSTS': host_rows, 'LIB': get_option('libdir'),
    'HOOKS': movable ? hooks_dir : get_option('prefix') / hooks_dir,
    'SHARE': movable ? plugins_dir : get_option('prefix') / plugins_dir})

core_sources = files(
  # The guard takes the person's commands from the CLI's own table.
  '../bw-cli/table.c',

  'shell/args.c',
  'shell/cursor.c',
  'shell/directory.c',
  'shell/flow.c',
  'shell/grammar.c',
  'shell/options.c',
  'shell/redirects.c',
  'shell/status.c',
  'shell/thinning.c',
  'shell/words.c',

  'model/action.c',
  'model/caveat.c',
  'model/fields.c',
  'model/point.c',
  'model/run.c',
  'model/session.c',
  'model/state.c',

  'runners/extent.c',
  'runners/formats.c',
  'runners/options.c',
  'runners/output.c',
  'runners/pattern.c',
  'runners/settings.c',
  'runners/summary.c',

  'git/at_risk.c',
  'git/cache.c',
  'git/cache_key.c',
  'git/config.c',
  'git/index.c',
  'git/large_files.c',
  'git/losses.c',
  'git/nodes.c',
  'git/object.c',
  'git/points.c',
  'git/refresh.c',
  'git/repo.c',
  'git/restore.c',
  'git/run.c',
  'git/sha1.c',
  'git/snapshot.c',
  'git/special_cases.c',
  'git/stat.c',
  'git/store.c',
  'git/trees.c',
  'git/write_tree.c',

  'kinds/db_migrate.c',
  'kinds/deploy.c',
  'kinds/gh_api.c',
  'kinds/gh_write.c',
  'kinds/github.c',
  'kinds/http.c',
  'kinds/kinds.c',
  'kinds/package.c',
  'kinds/pr_create.c',
  'kinds/pr_merge.c',
  'kinds/push.c',
  'kinds/push_refs.c',
  'kinds/push_remote.c',
  'kinds/release.c',
  'kinds/remote.c',
  'kinds/remote_write.c',
  'kinds/request.c',
  'kinds/tool_write.c',
  'kinds/tools.c',

  'policy/loosening.c',
  'policy/parse.c',
  'policy/policy.c',
  'policy/report.c',
  'policy/rule.c',
  'policy/schema.c',

  'project/commands.c',
  'project/detect.c',
  'project/first_policy.c',
  'project/ignorable.c',
  'project/make_recipes.c',
  'project/package_scripts.c',
  'project/scripts.c',
  'project/test_paths.c',

  'rules/authority.c',
  'rules/caveats.c',
  'rules/checks.c',
  'rules/coverage.c',
  'rules/custom.c',
  'rules/decide.c',
  'rules/definition.c',
  'rules/discards.c',
  'rules/fresh.c',
  'rules/guarded_paths.c',
  'rules/host_tools.c',
  'rules/line.c',
  'rules/mutations.c',
  'rules/outcome.c',
  'rules/proof.c',
  'rules/remote_command.c',
  'rules/unwrap.c',
  'rules/unwrap_git.c',
  'rules/weight.c',
  'rules/whole.c',
  'rules/writes.c',

  'ledger/chain.c',
  'ledger/checkpoint.c',
  'ledger/fold.c',
  'ledger/ledger.c',
  'ledger/lines.c',
  'ledger/read.c',
  'ledger/record.c',
  'ledger/repair.c',
  'ledger/search.c',

  'gate/action_facts.c',
  'gate/action_rule.c',
  'gate/actions.c',
  'gate/adopt.c',
  'gate/call_end.c',
  'gate/call_times.c',
  'gate/caveats.c',
  'gate/claims.c',
  'gate/delivery.c',
  'gate/discard.c',
  'gate/discard_facts.c',
  'gate/events/after.c',
  'gate/events/before.c',
  'gate/events/lifecycle.c',
  'gate/events/stop.c',
  'gate/events/watch.c',
  'gate/evidence.c',
  'gate/explain.c',
  'gate/extension.c',
  'gate/gate.c',
  'gate/guard.c',
  'gate/held_policy.c',
  'gate/late_binding.c',
  'gate/lost_state.c',
  'gate/own_work.c',
  'gate/patience.c',
  'gate/persons_lines.c',
  'gate/prelude.c',
  'gate/proposed_runs.c',
  'gate/reasons.c',
  'gate/runs.c',
  'gate/session.c',
  'gate/spool.c',
  'gate/started_actions.c',
  'gate/started_scripts.c',
  'gate/tool_call.c',
  'gate/turn_line.c',
  'gate/verdict.c',
  'gate/worktree.c',
  'gate/write_set.c',

  'api/accept.c',
  'api/attested.c',
  'api/calls.c',
  'api/effect.c',
  'api/error.c',
  'api/evidence.c',
  'api/footprint.c',
  'api/gate.c',
  'api/ledger.c',
  'api/policy.c',
  'api/repo.c',
  'api/reports.c',
  'api/run.c',
  'api/summary.c',
  'api/text.c',
  'api/todo.c',
  'api/undo.c',
  'api/watch.c',

  'workflow/core/descriptor.c',
)

# The insides are static libraries, so that the unit tests and fuzzers reach what is not exported.
base = static_library('bw-base', base_sources, include_directories: private_include,
  dependencies: [jansson, sodium], gnu_symbol_visibility: 'hidden')
base_dep = declare_dependency(link_with: base, include_directories: private_include,
  dependencies: [jansson, sodium])
core = static_library('bw-core', core_sources, include_directories: private_include,
  dependencies: [jansson, sodium, threads, dl], gnu_symbol_visibility: 'hidden')
core_dep = declare_dependency(link_with: [core, base], include_directories: private_include,
  dependencies: [jansson, sodium, threads, dl])

subdir('workflow')
workflow_dependencies = [jansson, sodium, threads, git2, cmark, yaml]
policy_schema = files('policy/policy.schema.json')
install_data(policy_schema, install_dir: get_option('datadir') / 'bw')

if self_contained
  libbw_dep = declare_dependency(include_directories: public_include, link_with: [core, base,
    static_library('bw-workflow', workflow_sources, include_directories: private_include,
      dependencies: workflow_dependencies)])
  libbw_workflow_dep = libbw_dep
  subdir_done()
endif

libbw = shared_library('bw', link_whole: [core, base], dependencies: [jansson, sodium, threads, dl],
  version: meson.project_version(), install: true, link_depends: 'libbw.map',
  link_args: darwin ? [] : ['-Wl,--version-script=' + meson.current_source_dir() / 'libbw.map'])
libbw_dep = declare_dependency(link_with: libbw, include_directories: public_include)
meson.override_dependency('libbw', libbw_dep)

# It stands beside libbw, which is where the gate looks for it.
libbw_workflow = shared_library('bw-workflow', workflow_sources, include_directories: private_include,
  link_with: [libbw, base], dependencies: workflow_dependencies,
  gnu_symbol_visibility: 'hidden', version: meson.project_version(), install: true,
  install_rpath: darwin ? '@loader_path' : '$ORIGIN', link_depends: 'libbw-workflow.map',
  link_args: darwin ? [] : ['-Wl,--version-script=' + meson.current_source_dir() / 'libbw-workflow.map'])
libbw_workflow_dep = declare_dependency(link_with: [libbw_workflow, libbw], include_directories: public_include)
meson.override_dependency('libbw-workflow', libbw_workflow_dep)

install_headers(public_headers, subdir: 'bw')
import('pkgconfig').generate(name: 'libbw', libraries: ['-L${libdir}', '-lbw'],
  description: 'Fresh evidence, at-most-once side effects and a policy for coding agents')
import('pkgconfig').generate(name: 'libbw-workflow', libraries: ['-L${libdir}', '-lbw-workflow'],
  requires: 'libbw', description: 'Tasks, TDD, review and attestations on the ledger of libbw')
