hook_sources += {'opencode': files('main.c')}
install_subdir('files', install_dir: plugins_dir / 'opencode')
install_data('gate.ts', 'plugin.ts', 'v1.ts', 'v2.ts', install_dir: plugins_dir / 'opencode')
