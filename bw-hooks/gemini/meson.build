hook_sources += {'gemini': files('agent.c', 'main.c', 'recall.c', 'result.c')}
install_subdir('files', install_dir: plugins_dir / 'gemini')
