# Only so that the examples are compiled and linted with the rest. The tests build them through pkg-config.
executable('example-completion', 'completion.c', dependencies: libbw_dep)
executable('example-adapter', 'adapter.c', dependencies: [libbw_dep, jansson])
