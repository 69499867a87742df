/* gh-write: the other commands of gh that change something on GitHub. */
#include "kinds/github.h"

#define GH_THINGS "label|gist|secret|variable|cache|ssh-key|gpg-key"

static const struct kind_command commands[] = {
	{ { "gh", "pr merge", GH("") } }, /* With --disable-auto; any other is a gh-pr-merge. */
	{ { "gh", "pr comment|edit|close|reopen|ready|review|lock|unlock|update-branch|revert",
	    GH(GH_TEXT "--comment") } },
	{ { "gh", "issue create|new|comment|edit|close|reopen|delete|transfer|pin|unpin|lock|unlock",
	    GH(GH_TEXT "-c --comment") } },
	{ { "gh", "issue develop", "-R --repo -b -n", NULL, "-h -l --list" } },
	{ { "gh", "workflow run|enable|disable", GH("-f -F -r") } },
	{ { "gh", "run rerun|cancel|delete", GH("-j") } },
	{ { "gh", "repo create|new|delete|edit|fork|rename|archive|unarchive|sync", "-R --repo -d -h" } },
	{ { "gh", "repo deploy-key|autolink add|create|delete", GH("-t") } },
	{ { "gh", "label clone", GH("") } },
	{ { "gh", GH_THINGS " create|new|edit|delete|remove|set|add|rename", GH("-b --body -d") } },
	{ { "gh", "project create|edit|close|delete|copy|link|unlink", GH("") } },
	{ { "gh", "project item-add|item-create|item-edit|item-delete|item-archive", GH("") } },
	{ { "gh", "project field-create|field-delete|mark-template", GH("") } },
	{ { 0 } },
};

const struct kind gh_write_kind = { "gh-write", commands, .minor = true };
