/* What the three files of git-push share. */
#ifndef BW_KINDS_PUSH_H
#define BW_KINDS_PUSH_H

#include "kinds/parts.h"

/* As a refspec: the name of the branch that is checked out. Unlike HEAD, git maps it as it does any name. */
#define CURRENT_BRANCH "$(git branch --show-current)"

struct push_words {
	const char *remote;
	strs refspecs, config;
	bool deletes, force, all, tags, mirror, follow_tags, no_follow_tags, prunes, no_verify;
	bool lease_only; /* It forces only over what was last fetched. */
	bool unusual;    /* It has an option that may change which refs are set. */
};

struct pushed_ref {
	const char *name, *sha; /* A ref that is deleted has no sha. */
	const char *was;        /* What the remote was known to have before. */
	bool force, guessed;
	const char *source; /* The local ref. */
	bool may_be_tag;    /* If the remote has a tag of that name, git sets that. */
	bool current;       /* The remote is known to have it already. */
};
typedef VEC(struct pushed_ref *) ref_list;

struct pushed {
	const char *remote, *root;
	strs urls;
	ref_list refs;
	int64_t dropped; /* Commits on the remote that the pushed branches never had here. */
	bool doubtful;   /* Exit code 0 does not show that all of `refs` were set. */
};
extern const struct layout pushed_layout;

/* push_refs.c */
int push_resolve(const struct resolve_ctx *r);
/** Add the effects of setting @p refs in @p repository. */
void push_add_effects(const struct resolve_ctx *r, ref_list refs, const char *repository, bool prunes);

/* push_remote.c */
struct probe_result push_probe(scope *s, const struct action *action, const void *stated,
                               const void *expected);
/** How many commits forcing @p ref would drop that its source never had. @p url is asked, unless it is NULL.
 */
int64_t push_count_dropped(scope *s, const char *dir, const char *url, const struct pushed_ref *ref);

#endif
