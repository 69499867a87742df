hook_sources += {'codex': files('main.c')}
install_subdir('files', install_dir: plugins_dir / 'codex')
