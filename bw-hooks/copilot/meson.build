hook_sources += {'copilot': files('main.c', 'recall.c', 'result.c')}
install_subdir('files', install_dir: plugins_dir / 'copilot')
