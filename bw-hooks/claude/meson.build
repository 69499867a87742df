hook_sources += {'claude': files('agent.c', 'main.c', 'notice.c', 'recall.c', 'result.c')}
install_sources += files('shared.c')

# Claude Code runs a local marketplace's plugin in place, so the plugin can reach the hook by a relative path.
marketplace = plugins_dir / 'claude-code'
plugin = marketplace / 'plugin'
plugin_to_prefix = '${CLAUDE_PLUGIN_ROOT}'
foreach part : plugin.split('/')
  plugin_to_prefix = plugin_to_prefix / '..'
endforeach

plugin_values = {
  'VERSION': meson.project_version(),
  'HOOK': (movable ? plugin_to_prefix : get_option('prefix')) / hooks_dir / 'bw-hook-claude',
  'BW': (movable ? plugin_to_prefix : get_option('prefix')) / get_option('bindir') / 'bw',
  'TOOLS': '^(Bash|Monitor|Write|Edit|MultiEdit|NotebookEdit|mcp__.*)$',
}
install_data('plugin/marketplace.json', install_dir: marketplace / '.claude-plugin')
configure_file(input: 'plugin/plugin.json.in', output: 'plugin.json', configuration: plugin_values,
  install_dir: plugin / '.claude-plugin')
configure_file(input: 'plugin/hooks.json.in', output: 'hooks.json', configuration: plugin_values,
  install_dir: plugin / 'hooks')
configure_file(input: 'plugin/mcp.json.in', output: '.mcp.json', configuration: plugin_values,
  install_dir: plugin)
install_subdir('../skills', strip_directory: true, install_dir: plugin / 'commands')

# The agents are a plugin of their own, so that a profile can enable its own copy in their place.
install_subdir('../agents', install_dir: marketplace / 'agents')
install_data(reviewers, install_dir: marketplace / 'agents/agents')
install_data(configure_file(input: 'plugin/agents.json.in', output: 'agents.json', configuration: plugin_values),
  rename: 'plugin.json', install_dir: marketplace / 'agents/.claude-plugin')
