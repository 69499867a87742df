/* git-push: its words, what it delivers, and how a person would name it. */
#include "kinds/push.h"

#include "base/text.h"

#define HARMLESS_OPTIONS                                                                                     \
	"-u --set-upstream -q --quiet -v --verbose -f --force --force-with-lease --force-if-includes "       \
	"--no-verify --porcelain --progress -o --push-option -d --delete"
#define LONG_OPTIONS                                                                                         \
	"--all --atomic --branches --delete --dry-run --exec --follow-tags --force --force-if-includes "     \
	"--force-with-lease --mirror --no-follow-tags --no-force --no-tags --no-verify --porcelain "         \
	"--progress --prune --push-option --quiet --receive-pack --recurse-submodules --repo "               \
	"--set-upstream --signed --tags --thin --verbose --verify"

static const struct layout words_layout =
        LAYOUT(push_words, FIELD(push_words, remote, "remote", ALWAYS),
               FIELD(push_words, refspecs, "refspecs", ALWAYS), FIELD(push_words, deletes, "delete", ALWAYS),
               FIELD(push_words, force, "force", ALWAYS), FIELD(push_words, all, "all"),
               FIELD(push_words, tags, "tags"), FIELD(push_words, mirror, "mirror"),
               FIELD(push_words, follow_tags, "followTags"), FIELD(push_words, config, "config"),
               FIELD(push_words, no_follow_tags, "noFollowTags"), FIELD(push_words, prunes, "prune"),
               FIELD(push_words, no_verify, "noVerify"), FIELD(push_words, lease_only, "leaseOnly"),
               FIELD(push_words, unusual, "unusual"));

static const struct layout ref_layout =
        LAYOUT(pushed_ref, FIELD(pushed_ref, name, "ref"), FIELD(pushed_ref, sha, "sha", ALWAYS),
               FIELD(pushed_ref, was, "was"), FIELD(pushed_ref, force, "force"),
               FIELD(pushed_ref, guessed, "guessed"), FIELD(pushed_ref, source, "from"),
               FIELD(pushed_ref, may_be_tag, "mayBeTag"), FIELD(pushed_ref, current, "current"));

const struct layout pushed_layout =
        LAYOUT(pushed, FIELD(pushed, remote, "remote"), FIELD(pushed, root, "cwd"),
               FIELD(pushed, urls, "urls", ALWAYS), FIELD_AS(LIST, pushed, refs, "refs", ALWAYS, &ref_layout),
               FIELD(pushed, dropped, "dropped"), FIELD(pushed, doubtful, "doubtful"));

/* Of `git -c`, only what steers a push is kept. The rest could make our own git run a program. */
static bool steers_push(scope *s, const char *setting)
{
	const char *key = str_lower(s, str_part(s, setting, strcspn(setting, "=")));

	return str_among(strrchr(key, '.'), ".default .pushdefault .pushremote .remote .merge .push .url "
	                                    ".pushurl .followtags .mirror .recursesubmodules");
}

/* git takes any start of a long option that fits only one. */
static const char *spelled_out(scope *s, const char *name)
{
	strs all = strs_split(s, LONG_OPTIONS, " "), fitting = { 0 };

	EACH_OF(option, all)
		if (str_starts(option, name))
			PUSH(s, fitting, option);
	return fitting.len == 1 ? fitting.at[0] : name;
}

/* The shell asks in its own folder, so nothing may stand between it and the push. */
static bool names_current_branch(const struct command_match *m, const struct sh_word *word)
{
	const struct sh_node *node = m->command->node;

	return word->dynamic &&
	       (str_eq(word->text, CURRENT_BRANCH) ||
	        str_eq(word->text, "$(git rev-parse --abbrev-ref HEAD)")) &&
	       node && !m->command->variables.len && node->words.len > 2 &&
	       str_eq(node->words.at[0].text, "git") && str_eq(node->words.at[1].text, "push");
}

static bool read_words(struct command_match *m)
{
	const struct args *args = &m->args;
	struct push_words *words = m->stated;
	bool unusual = false;

	EACH(option, m->args.options) {
		option->name = spelled_out(m->s, option->name);
		unusual |= !str_among(option->name, HARMLESS_OPTIONS);
	}
	if (args_flag(args, "--dry-run"))
		return false;

	*words = (struct push_words){
		literal_word(m, args->operands.len ? args->operands.at : args_value(args, "--repo"),
		             "remote"),
		.deletes = args_flag(args, "-d --delete"),
		args_flag(args, "-f --force") || args_flag(args, "--force-with-lease") ||
		        args_flag(args, "--mirror"),
		args_flag(args, "--all --branches"),
		args_flag(args, "--tags"),
		args_flag(args, "--mirror"),
		args_flag(args, "--follow-tags"),
		args_flag(args, "--no-follow-tags") && !args_flag(args, "--follow-tags"),
		args_flag(args, "--prune"),
		args_flag(args, "--no-verify"),
		args_flag(args, "--force-with-lease") && !args_flag(args, "-f --force"),
		unusual
	};
	for (size_t i = 1; i < args->operands.len; i++) {
		bool tag = str_eq(args->operands.at[i].text, "tag") && i + 1 < args->operands.len;
		bool current = !words->deletes && names_current_branch(m, &args->operands.at[i]);
		const char *name = current ? CURRENT_BRANCH : literal_operand(m, i += tag, "branch");

		PUSH(m->s, words->refspecs, tag ? str_fmt(m->s, "refs/tags/%s", name) : name);
	}
	EACH_OF(setting, m->command->git_config)
		if (steers_push(m->s, setting))
			PUSH(m->s, words->config, setting);
	if (m->command->elsewhere)
		m->action->unresolved = "--git-dir or GIT_DIR points at another repository";
	return true;
}

static bool asks_to_push(struct command_match *m)
{
	return args_flag(&m->args, "--push");
}

static const struct kind_command commands[] = {
	{ { "git", "push", "-o --push-option --repo --receive-pack --exec --recurse-submodules", NULL,
	    "-n --dry-run -h" },
	  read_words },
	{ { "git", "subtree push", "-P --prefix -m", NULL, "-h" } },
	{ { "git", "send-pack", NULL, NULL, "-n --dry-run -h" } },
	{ { "jj", "git push", "-R --repository --remote -b --bookmark -r -c", "-R --repository",
	    "--dry-run -h" } },
	{ { "gt", "submit|s|ss", "--cwd", "--cwd", "--dry-run -h" } },
	{ { "gt", "stack|downstack|upstack|branch submit", "--cwd", "--cwd", "--dry-run -h" } },
	{ { "gh", "repo create|new", "-d -h -s --source -r --remote" }, asks_to_push, .by_words = true },
	{ { 0 } },
};

/* These make a commit on the server, which no ref here stands for. */
static const struct kind_tool tools[] = {
	{ "push_files create_or_update_file delete_file", .of_forge = true },
	{ "git_push" },
	{ 0 },
};

/* Each branch, and each tag that is not merely history of something else in the push. */
static struct delivery delivery(scope *s, const struct action *action, const void *stated,
                                const void *expected)
{
	const struct pushed *expect = expected;
	strs commits = { 0 }, all = { 0 }, args = strs_split(s, "merge-base --independent", " ");

	if (!expect)
		return delivery_of_head(s, action, stated, expect);
	EACH_OF(ref, expect->refs) {
		if (ref->current)
			continue;
		if (ref->sha && !str_starts(ref->name, "refs/notes/"))
			strs_add_once(s, &all, ref->sha);
		if (ref->sha && str_starts(ref->name, "refs/heads/"))
			strs_add_once(s, &commits, ref->sha);
	}
	strs_add_all(s, &args, all.at);

	const char *answer = all.len > commits.len ? git_ask(s, expect->root, args.at) : NULL;
	strs tips = answer ? strs_split(s, answer, "\n") : all;

	EACH_OF(tip, tips)
		strs_add_once(s, &commits, tip);
	return (struct delivery){ commits, !commits.len, expect->remote };
}

static const char *short_name(const char *ref)
{
	return str_or(str_after(ref, "refs/heads/"), str_or(str_after(ref, "refs/tags/"), ref));
}

static const char *describe_ref(scope *s, const struct pushed_ref *ref, const char *remote)
{
	const char *name = short_name(str_or(ref->name, "HEAD")), *verb = ref->force ? "force-push" : "push";

	if (!ref->sha)
		return str_fmt(s, "delete %s on %s", name, remote);
	if (str_starts(ref->name, "refs/tags/"))
		return str_fmt(s, "%s tag %s to %s", verb, name, remote);
	return str_fmt(s, "%s %s to %s/%s", verb, short_name(str_or(ref->source, name)), remote, name);
}

static const char *describe(scope *s, const struct action *action, const void *stated, const void *expected)
{
	const struct pushed *expect = expected;
	strs parts = { 0 };

	(void)action, (void)stated;
	if (!expect || !expect->refs.len)
		return NULL;
	EACH_OF(ref, expect->refs)
		if (!ref->current)
			strs_add_once(s, &parts, describe_ref(s, ref, str_or(expect->remote, "the remote")));
	const char *text =
	        parts.len ? text_some(s, &parts)
	                  : describe_ref(s, expect->refs.at[0], str_or(expect->remote, "the remote"));

	if (expect->dropped <= 1)
		return expect->dropped ? str_fmt(s, "%s, dropping a commit that is not yours", text) : text;
	return str_fmt(s, "%s, dropping %lld commits that are not yours", text, (long long)expect->dropped);
}

static bool needs_probe(const struct action *action, const void *stated, const void *expected)
{
	const struct pushed *expect = expected;

	(void)action, (void)stated;
	return expect->doubtful;
}

const struct kind push_kind = { "git-push",           commands,       false,       &words_layout,
	                        &pushed_layout,       push_resolve,   push_probe,  delivery,
	                        .describe = describe, .tools = tools, needs_probe, true };
