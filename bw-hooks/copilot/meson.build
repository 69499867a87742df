hook_sources += {'copilot': files('main.c')}
install_subdir('files', install_dir: plugins_dir / 'copilot')
