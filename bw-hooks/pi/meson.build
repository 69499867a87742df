hook_sources += {'pi': files('main.c')}
install_subdir('files', install_dir: plugins_dir / 'pi')
install_data('extension.ts', install_dir: plugins_dir / 'pi')
