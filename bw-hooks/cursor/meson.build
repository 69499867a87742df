hook_sources += {'cursor': files('main.c')}
install_subdir('files', install_dir: plugins_dir / 'cursor')
