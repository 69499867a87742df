cli_sources = files(
  'args.c',
  'check_log.c',
  'checking.c',
  'document.c',
  'foreground.c',
  'hosts.c',
  'launcher.c',
  'line.c',
  'main.c',
  'output.c',
  'prefix.c',
  'questions.c',
  'table.c',
  'terminal.c',

  'commands/accept.c',
  'commands/again.c',
  'commands/agents.c',
  'commands/approve.c',
  'commands/attest.c',
  'commands/changes.c',
  'commands/undo.c',
  'commands/check-command.c',
  'commands/check-completion.c',
  'commands/check.c',
  'commands/demo.c',
  'commands/doctor.c',
  'commands/explain.c',
  'commands/help.c',
  'commands/hook.c',
  'commands/init.c',
  'commands/install.c',
  'commands/key.c',
  'commands/log.c',
  'commands/mcp.c',
  'commands/policy.c',
  'commands/profile.c',
  'commands/reconcile.c',
  'commands/repair.c',
  'commands/review.c',
  'commands/run.c',
  'commands/sdd.c',
  'commands/session.c',
  'commands/setup.c',
  'commands/shell.c',
  'commands/status.c',
  'commands/statusline.c',
  'commands/summary.c',
  'commands/task.c',
  'commands/tdd.c',
  'commands/ui.c',
  'commands/uninstall.c',
  'commands/verify.c',

  'demo/scratch.c',
  'demo/stage.c',

  'doctor/hooks.c',
  'doctor/programs.c',
  'doctor/project.c',

  'mcp/server.c',
  'mcp/tools.c',

  'ui/acts.c',
  'ui/draw.c',
  'ui/feed.c',
  'ui/file_events.c',
  'ui/job.c',
  'ui/keys.c',
  'ui/layout.c',
  'ui/pane.c',
  'ui/panes/agents.c',
  'ui/panes/changes.c',
  'ui/panes/checks.c',
  'ui/panes/effects.c',
  'ui/panes/review.c',
  'ui/panes/tasks.c',
  'ui/pen.c',
  'ui/screen.c',
  'ui/workspace.c',

  'views/agents.c',
  'views/changes.c',
  'views/effects.c',
  'views/evidence.c',
  'views/help.c',
  'views/markdown.c',
  'views/parts.c',
  'views/policy.c',
  'views/profile.c',
  'views/record.c',
  'views/review.c',
  'views/sdd.c',
  'views/session_summary.c',
  'views/status.c',
  'views/summary.c',
  'views/task.c',
  'views/tdd.c',
)

cli_dependencies = [install_dep, libbw_workflow_dep, base_dep, curses, threads]
if self_contained
  subdir_done()
endif

bw = executable('bw', cli_sources,
  c_args: '-DBW_CLI',
  dependencies: cli_dependencies,
  install: true,
  install_rpath: (darwin ? '@loader_path' : '$ORIGIN') / to_prefix / get_option('libdir'))

if meson.can_run_host_binaries()
  subdir('manual')
endif

# These links give the build directory the shape of a prefix, so that bw also runs uninstalled.
foreach link : [
  [get_option('libexecdir'), meson.project_build_root() / 'bw-hooks'],
  [get_option('datadir'), meson.project_source_root() / 'bw-hooks'],
]
  if not link[0].startswith('/')
    run_command('mkdir', '-p', meson.project_build_root() / link[0], check: true)
    run_command('ln', '-sfn', link[1], meson.project_build_root() / link[0] / 'bw', check: true)
  endif
endforeach
