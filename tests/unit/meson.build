unit_support = static_library('unit-support', 'rows.c', 'lines.c', dependencies: [core_dep, cmocka])

# Each NAME is test_NAME.c, and the test unit-NAME.
foreach name : (darwin ? [] : ['malloc']) + [
  'actions',
  'authority',
  'base',
  'checks',
  'detect',
  'judging',
  'kinds',
  'mask',
  'outcomes',
  'policy',
  'probes',
  'scripts',
  'runners',
  'shell',
  'wrappers',
  'writes',
]
  program = executable('test_' + name, 'test_@0@.c'.format(name), link_with: unit_support,
    dependencies: [core_dep, cmocka])
  test('unit-' + name, program, suite: 'unit', workdir: meson.project_source_root())
endforeach
