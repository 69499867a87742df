hook_sources += {'watch': files('recorder.c')}

# It takes nothing from libbw but headers, so that a broken library cannot keep a command from running.
watcher = executable('bw-watch', 'main.c', 'program.c', 'relay.c', include_directories: private_include,
  install: true, install_dir: hooks_dir)
install_data('prelude.sh', install_dir: plugins_dir)
install_data('zshenv', rename: '.zshenv', install_dir: plugins_dir / 'zsh')
