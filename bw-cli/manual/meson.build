# The man pages and completions are made from bw's own description of its commands and from the policy's schema.
scdoc = find_program('scdoc', required: false)
writer = [find_program('python3', native: true), '-B', files('write.py')]
writer_files = files('completions.py', 'pages.py')

completions = {
  'bash': ['bw', 'bash-completion/completions'],
  'zsh': ['_bw', 'zsh/site-functions'],
  'fish': ['bw.fish', 'fish/vendor_completions.d'],
}
foreach shell, place : completions
  custom_target(shell, output: place[0], command: [writer, shell, bw], capture: true, depend_files: writer_files,
    install: true, install_dir: get_option('datadir') / place[1])
endforeach

foreach page, source : scdoc.found() ? {'bw.1': bw, 'bw-policy.5': policy_schema} : {}
  text = custom_target(page + '.scd', output: page + '.scd', command: [writer, page, source], capture: true,
    depend_files: writer_files)
  custom_target(page, input: text, output: page, command: scdoc, feed: true, capture: true,
    install: true, install_dir: get_option('mandir') / 'man' + page.split('.')[1])
endforeach
