handles = executable('handles', 'handles.c', dependencies: [libbw_workflow_dep, threads])
test('threads', python, suite: 'threads', timeout: 300, args: ['-B', files('run.py'), handles])
