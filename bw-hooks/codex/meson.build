hook_sources += {'codex': files('main.c', 'startup.c')}
install_subdir('files', install_dir: plugins_dir / 'codex')
