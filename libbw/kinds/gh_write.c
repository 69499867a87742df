/* gh-write: the other commands and tools that change something on GitHub or GitLab. */
#include "kinds/github.h"

#define GH_THINGS "label|gist|secret|variable|cache|ssh-key|gpg-key"

static bool adds_note(struct command_match *m)
{
	return !str_eq(operand_text(m, 0), "list");
}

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
	{ { "gh", "discussion create|comment|edit|close|reopen|delete", GH(GH_TEXT "-c --category") } },
	{ { "glab", "mr approve|revoke|close|reopen|delete|update|rebase|subscribe|unsubscribe", GH("") } },
	{ { "glab", "mr|issue|incident note|comment", GH("-m --message") }, adds_note, .by_words = true },
	{ { "glab", "issue|incident create|new|update|close|reopen|delete", GH("-t -d") } },
	{ { "glab", "ci|pipeline run|run-trig|trigger|retry|cancel|delete", "-R --repo -b", NULL,
	    "-h --dry-run" } },
	{ { "glab", "repo|project create|delete|fork|update|transfer|mirror", GH("") } },
	{ { "glab",
	    "variable|label|snippet|schedule|milestone|ssh-key|deploy-key|token "
	    "create|new|edit|update|delete|set|add|run|revoke|rotate",
	    GH("") } },
	{ { 0 } },
};

static const struct kind_tool tools[] = {
	{ "* run_workflow run_pipeline request_copilot_review", .of_forge = true },
	{ 0 },
};

static const char *describe(scope *s, const struct action *action, const void *stated, const void *expect)
{
	const char *program = action->argv.len ? action->argv.at[0] : "";

	(void)stated, (void)expect;
	return str_fmt(s, "write to %s with %s",
	               str_eq(program, "glab") || strstr(str_lower(s, program), "gitlab") ? "GitLab"
	                                                                                  : "GitHub",
	               quoted_command(s, action));
}

const struct kind gh_write_kind = { "gh-write", commands, .minor = true, .describe = describe,
	                            .tools = tools };
