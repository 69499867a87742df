# Meson's own interpreter is the one that the system's Python packages are installed for.
python = import('python').find_installation()

# CI has no time to repeat these under the sanitizers. `./dev sanitize` runs them.
slow = [
  'agents', 'bad_days', 'caveats', 'claims', 'claude_payloads', 'cli_usage', 'doctor', 'evidence',
  'fault_simulation', 'faults', 'github', 'grammar', 'hosts_install', 'hosts_payloads', 'huge_lines',
  'profiles', 'pushes', 'reader_generated', 'receipts', 'simulation', 'tdd', 'tree_random', 'tree_shapes', 'ui',
]

# Every test_NAME.py in these folders is the test NAME, in a suite named after its folder. A new file is
# found at the next configuration, which `./dev test` always runs.
foreach suite : ['stories', 'structure', 'tree']
  folder = meson.current_source_dir() / suite
  found = run_command(python, '-c',
    'import pathlib, sys; print(*sorted(f.stem[5:] for f in pathlib.Path(sys.argv[1]).glob("test_*.py")))',
    folder, check: true)
  foreach name : found.stdout().split()
    test(name, python, suite: name in slow ? [suite, 'slow'] : suite, protocol: 'tap', timeout: 600,
      args: ['-B', files('tools/run_installed.py'), meson.project_build_root(), get_option('prefix'),
        folder / 'test_@0@.py'.format(name)])
  endforeach
endforeach

subdir('tree')
subdir('faults')
subdir('threads')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found() and import('fs').exists('unit/meson.build')
  subdir('unit')
endif
subdir('fuzz')
