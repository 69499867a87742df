# core/descriptor.c is not here: it is linked into libbw, which reads it without loading this library.
workflow_sources = files(
  'core/events.c',
  'core/objects.c',
  'core/work.c',

  'tasks/commands.c',
  'tasks/documents.c',
  'tasks/edit.c',
  'tasks/listing.c',
  'tasks/listing_filter.c',
  'tasks/markdown.c',
  'tasks/marks.c',
  'tasks/mirror.c',
  'tasks/outline.c',
  'tasks/proofs.c',
  'tasks/resume.c',
  'tasks/vocabulary.c',

  'tdd/phases.c',
  'tdd/settings.c',

  'specs/openspec.c',

  'review/commands.c',
  'review/findings.c',
  'review/receipt.c',
  'review/records.c',
  'review/risk.c',

  'attest/signing.c',
  'attest/statements.c',

  'agents/authors.c',
  'agents/messages.c',
  'agents/profile.c',
  'agents/profile_settings.c',
  'agents/role_limits.c',
  'agents/session_changes.c',
  'agents/session_tree.c',
)
