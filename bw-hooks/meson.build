hooks_to_prefix = darwin ? '@loader_path' : '$ORIGIN'
foreach part : hooks_dir.split('/')
  hooks_to_prefix = hooks_to_prefix / '..'
endforeach

hook_common = static_library('bw-hook-common',
  files(
    'common/hook/answer.c',
    'common/hook/failure.c',
    'common/hook/hook.c',
    'common/hook/payload.c',
    'common/hook/stranger.c',
    'common/hook/tool.c',
    'common/hook/transcript.c',
    'common/hook/usage.c',
    # Copilot CLI and Cursor also run Claude Code's hook.
    'copilot/hook.c',
    'copilot/recall.c',
    'copilot/result.c',
    'cursor/hook.c',
  ),
  include_directories: 'common',
  dependencies: [libbw_dep, jansson])

# One definition of each agent and skill serves every host.
install_subdir('agents', install_dir: plugins_dir)
install_subdir('skills', install_dir: plugins_dir)
subdir('reviewers')
install_data('common/answer.ts', install_dir: plugins_dir / 'common')

# Each host adds its sources here, and installs its own plugin files.
hook_sources = {}
install_sources = []
foreach host : hosts
  subdir(host)
  install_sources += files(host / 'install.c')
endforeach

subdir('watch')

hooks = {}
foreach name, sources : self_contained ? {} : hook_sources
  hooks += {name: executable('bw-hook-' + name, sources,
    include_directories: 'common',
    link_with: hook_common,
    dependencies: [libbw_dep, jansson],
    install: true,
    install_dir: hooks_dir,
    install_rpath: (movable ? hooks_to_prefix : get_option('prefix')) / get_option('libdir'))}
endforeach

# Everything is found relative to `bw`, so that a prefix can be moved.
# The / operator keeps a directory that is absolute, because it lies outside the prefix.
up = []
foreach part : get_option('bindir').split('/')
  up += '..'
endforeach
to_prefix = get_option('bindir').startswith('/') ? get_option('prefix') : '/'.join(up)

# What `bw install`, `bw doctor` and `bw profile` do to the hosts' settings. Only the CLI links it.
install_lib = static_library('bw-install', install_sources,
  files(
    'common/install/agents.c',
    'common/install/by_file.c',
    'common/install/findings.c',
    'common/install/keys.c',
    'common/install/mcp.c',
    'common/install/prelude.c',
    'common/install/settings.c',
    'common/install/shared.c',
    'common/install/sync.c',
    'common/install/target.c',
    'common/install/toml.c',
  ),
  configure_file(input: 'common/install/installers.c.in', output: 'installers.c',
    configuration: {'HOSTS': host_rows}),
  c_args: [
    '-DBW_LIBEXEC_DIR="@0@"'.format(to_prefix / hooks_dir),
    '-DBW_SHARE_DIR="@0@"'.format(to_prefix / plugins_dir),
  ],
  include_directories: 'common',
  dependencies: [libbw_workflow_dep, base_dep])
install_dep = declare_dependency(link_with: install_lib, include_directories: 'common')
