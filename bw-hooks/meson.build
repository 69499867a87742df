hooks_to_prefix = darwin ? '@loader_path' : '$ORIGIN'
foreach part : hooks_dir.split('/')
  hooks_to_prefix = hooks_to_prefix / '..'
endforeach

hook_common = static_library('bw-hook-common',
  files(
    'common/answer.c',
    'common/failure.c',
    'common/hook.c',
    'common/payload.c',
    'common/tool.c',
    'common/transcript.c',
    'common/usage.c',
  ),
  dependencies: [libbw_dep, jansson])

# One definition of each agent and skill serves every host.
install_subdir('agents', install_dir: plugins_dir)
install_subdir('skills', install_dir: plugins_dir)
subdir('reviewers')

# Each host adds its sources here, and installs its own plugin files.
hook_sources = {}
foreach host : hosts
  subdir(host)
endforeach

hooks = {}
foreach name, sources : hook_sources
  hooks += {name: executable('bw-hook-' + name, sources,
    include_directories: 'common',
    link_with: hook_common,
    dependencies: [libbw_dep, jansson],
    install: true,
    install_dir: hooks_dir,
    install_rpath: (movable ? hooks_to_prefix : get_option('prefix')) / get_option('libdir'))}
endforeach
