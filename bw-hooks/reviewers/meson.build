lenses = {
  'risk': 'can it leak or destroy data, grant too much, or trust input or a dependency that it should not?',
  'resilience': 'what is left after a timeout, a crash or a retry halfway through, and can it be recovered?',
  'readability': 'will the next person understand it, or will its names, structure or comments mislead them?',
  'reliability': 'does it do what it claims, also at the edges, and would a test fail if it did not?',
}

reviewers = []
foreach lens, question : lenses
  reviewers += configure_file(input: 'reviewer.md.in', output: 'review-@0@.md'.format(lens),
    configuration: {'LENS': lens, 'QUESTION': question}, install_dir: plugins_dir / 'agents')
endforeach
