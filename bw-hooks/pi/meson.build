hook_sources += {'pi': files('main.c')}
install_subdir('files', install_dir: plugins_dir / 'pi')
install_data('agents.ts', 'child.ts', 'extension.ts', 'gate.ts', 'link.ts', 'pi.ts', 'tools.ts', 'views.ts',
  install_dir: plugins_dir / 'pi')
