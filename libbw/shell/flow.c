/*
 * Two claims travel down the tree. A place whose masking is SH_DECIDES must have run and succeeded if
 * the line exits 0. A `sure` place must have been reached, and a failing `exit` there fails the line.
 */
#include "shell/flow.h"

#include "shell/directory.h"
#include "shell/status.h"

enum { MOST_FUNCTIONS = 256, MOST_CALLED = 20000 };

/* What one shell process carries from command to command. A subshell works on a copy. */
struct shell {
	struct sh_dirs dirs;
	bool pipefail;
	bool left; /* It may already have exited with 0. */
};

struct context {
	struct sh_place place;
	bool sure;
};

struct flow {
	scope *s;
	struct sh_line *line;
	sh_functions functions;
	int subshells;
	int calls;     /* Function calls in progress. */
	size_t called; /* Work done inside them. A few nested calls can multiply it without end. */
	bool trapped;  /* A trap may replace the exit code. */
};

static void walk(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at);

const char *sh_masking_text(enum sh_exit_masking exit_masking)
{
	static const char *const texts[] = {
		[SH_DECIDES] = "",
		[SH_PIPED] = "it is piped into another command without pipefail",
		[SH_FOLLOWED] = "another command follows it and sets the exit code",
		[SH_EXCUSED] = "`||` lets the line succeed when it fails",
		[SH_CONDITIONAL] = "it runs only under a condition, or in a loop or function",
		[SH_NEGATED] = "`!` turns its exit code around",
		[SH_SUBSTITUTED] = "it runs inside a substitution",
		[SH_DETACHED] = "it runs in the background",
		[SH_BYPASSED] = "the shell can exit 0 without it",
		[SH_UNREPORTED] = "this tool, unlike the host's own shell, does not report it",
	};

	return texts[exit_masking];
}

static struct context masked(struct context at, enum sh_exit_masking exit_masking)
{
	at.place.exit_masking = exit_masking == SH_DECIDES || at.place.exit_masking == SH_DECIDES
	                                ? exit_masking
	                                : at.place.exit_masking;
	at.sure = exit_masking == SH_DECIDES;
	return at;
}

static void walk_apart(struct flow *f, const struct sh_node *node, const struct shell *shell,
                       struct context at)
{
	struct shell copy = *shell;

	at.sure = at.place.exit_masking == SH_DECIDES;
	f->subshells++;
	walk(f, node, &copy, at);
	f->subshells--;
}

static void set_options(sh_words words, struct shell *shell, bool sure)
{
	for (size_t i = 1; i < words.len; i++) {
		const char *flags = words.at[i].text;
		bool on = *flags == '-';

		shell->pipefail &= !words.at[i].dynamic;
		if ((!on && *flags != '+') || str_among(flags, "- --"))
			return;
		const char *named = strchr(flags, 'o') && i + 1 < words.len ? words.at[++i].text : "";

		shell->left |= on && (strpbrk(flags, "nt") || str_among(named, "noexec onecmd"));
		if (str_eq(named, "pipefail") || words.at[i].dynamic)
			shell->pipefail = on && !words.at[i].dynamic && (sure || shell->pipefail);
	}
}

static bool mentions(sh_words words, const char *text)
{
	for (size_t i = 1; i < words.len; i++)
		if (strstr(words.at[i].text, text))
			return true;
	return false;
}

static bool may_leave(sh_words words)
{
	return mentions(words, "exit") || mentions(words, "exec");
}

static void forget(const struct flow *f, sh_words words)
{
	EACH(word, words) {
		struct sh_function *function = sh_function_named(&f->functions, word->text);

		if (function)
			function->certain = false;
	}
}

static void run_builtin(struct flow *f, const struct sh_node *node, struct shell *shell, bool sure)
{
	sh_words words = sh_own_words(node);
	const char *name = words.at->text;

	if (str_among(name, "cd pushd popd"))
		sh_change_dir(f->s, &shell->dirs, words);
	else if (str_eq(name, "set"))
		set_options(words, shell, sure);
	else if (str_eq(name, "exit"))
		shell->left |= sh_ending_of(&f->functions, node) == SH_MAY_SUCCEED;
	else if (str_eq(name, "exec"))
		shell->left |= words.len > 1;
	else if (str_eq(name, "trap"))
		f->trapped |= may_leave(words);
	else if (str_eq(name, "unset"))
		forget(f, words);
	if (str_among(name, "eval shopt"))
		shell->pipefail &= !mentions(words, "pipefail");
	if (str_eq(name, "eval")) {
		shell->left |= may_leave(words);
		shell->dirs.dir = mentions(words, "cd") || mentions(words, "pushd") ? NULL : shell->dirs.dir;
	}
}

static void call(struct flow *f, struct sh_function *function, struct shell *shell, struct context at)
{
	if (function->running || f->calls >= SH_DEEPEST / 8) {
		f->line->problem = str_or(f->line->problem, "its functions call each other too deeply");
		return;
	}
	function->called = function->running = true;
	f->calls++;
	walk(f, function->body, shell, masked(at, SH_CONDITIONAL));
	f->calls--;
	function->leaves |= shell->left;
	function->running = false;
}

static void expand(struct flow *f, const struct sh_word *word, const struct shell *shell, struct context at)
{
	f->called += f->calls ? strlen(word->text) / 16 + 1 : 0;
	EACH(inner, sh_inner(word))
		walk_apart(f, *inner, shell, at);
}

static void emit(struct flow *f, const struct sh_node *node, const struct shell *shell, struct context at)
{
	if (shell->left || f->trapped)
		at = masked(at, SH_BYPASSED);
	at.place.dir = shell->dirs.dir;
	PUSH(f->s, f->line->commands, (struct sh_command){ node, at.place });
}

static void walk_simple(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	struct sh_function *function =
	        node->words.len ? sh_function_named(&f->functions, node->words.at->text) : NULL;

	if (function) {
		struct sh_node *redirections = NEW(f->s, struct sh_node);

		*redirections = (struct sh_node){ SH_GROUP, .redirects = node->redirects };
		emit(f, function->certain ? redirections : node, shell, masked(at, SH_CONDITIONAL));
		call(f, function, shell, at);
		return;
	}
	emit(f, node, shell, at);
	if (node->words.len)
		run_builtin(f, node, shell, at.sure);
}

static void walk_list(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	EACH(part, node->parts) {
		struct context here = at;
		bool sure = at.sure && !(*part)->fragile;

		if ((*part)->background) {
			here = masked(at, SH_DETACHED);
			here.place.background = true;
			walk_apart(f, *part, shell, here);
			continue;
		}
		if (part != &LAST(node->parts))
			here = masked(at, sure && sh_hands_on(f->s, &f->functions, part + 1) ? SH_DECIDES
			                                                                     : SH_FOLLOWED);
		here.sure = sure;
		walk(f, *part, shell, here);
	}
}

/* From the right: `a && b` passes its claim to both, and `a || b` to a alone, if b cannot succeed. */
static struct context *chain_contexts(struct flow *f, const struct sh_node *node, struct context at)
{
	struct context *each = scope_alloc(f->s, node->parts.len * sizeof(*each));
	struct context left = at;

	for (size_t i = node->parts.len; i--;) {
		const struct sh_node *part = node->parts.at[i];
		enum sh_ending ending = part->after_or ? sh_ending_of(&f->functions, part) : SH_FAILS;

		each[i] = part->after_or ? masked(left, SH_CONDITIONAL) : left;
		each[i].sure = each[i].place.exit_masking == SH_DECIDES || (!i && at.sure);
		if (ending == SH_MAY_SUCCEED)
			left = masked(left, SH_EXCUSED);
		else if (ending == SH_EXITS_FAILING && at.sure)
			left = masked(left, SH_DECIDES);
	}
	return each;
}

static void walk_chain(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	struct context *each = chain_contexts(f, node, at);
	bool tested = false;
	bool doubt = false; /* A `cd` so far may have been skipped. */

	for (size_t i = 0; i < node->parts.len; i++) {
		const struct sh_node *part = node->parts.at[i];
		const char *before = shell->dirs.dir;
		bool exits = part->after_or && sh_ending_of(&f->functions, part) == SH_EXITS_FAILING;

		if (part->after_or && doubt)
			shell->dirs.dir = NULL;
		each[i].place.conditional |= tested || part->after_or;
		tested |= part->kind == SH_TEST ||
		          (part->words.len && str_among(part->words.at->text, "[ test"));
		walk(f, part, shell, each[i]);
		if (part->after_or) {
			shell->dirs.dir = exits || shell->dirs.dir == before ? before : NULL;
			doubt = false;
		}
		doubt |= i && shell->dirs.dir != before;
	}
	if (doubt && at.place.exit_masking != SH_DECIDES)
		shell->dirs.dir = NULL;
}

static void walk_pipeline(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	if (node->negated)
		at = masked(at, SH_NEGATED);
	if (node->parts.len == 1) {
		walk(f, node->parts.at[0], shell, at);
		return;
	}
	EACH(part, node->parts) {
		walk_apart(f, *part, shell, part[1] && !shell->pipefail ? masked(at, SH_PIPED) : at);
		at.place.fed = true;
	}
}

/* The condition of `if a; then ...; else exit 1; fi` or of `if ! a; then exit 1; fi`, as it must succeed. */
static const struct sh_node *demanded(struct flow *f, const struct sh_node *node, struct context at)
{
	if (node->kind != SH_BRANCH || node->words.len || node->parts.len < 2)
		return NULL;
	const struct sh_node *condition = node->parts.at[0];
	const struct sh_node *only = condition->parts.len == 1 ? condition->parts.at[0] : condition;
	bool negated = only->negated && !only->background;

	if (!negated && node->parts.len != 3)
		return NULL;
	enum sh_ending otherwise = sh_ending_of(&f->functions, node->parts.at[negated ? 1 : 2]);

	if (otherwise == SH_MAY_SUCCEED ||
	    !(otherwise == SH_FAILS ? at.place.exit_masking == SH_DECIDES : at.sure))
		return NULL;
	if (!negated)
		return condition;
	struct sh_node *plain = NEW(f->s, struct sh_node);

	*plain = *only;
	plain->negated = false;
	return plain;
}

static void walk_maybe(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	size_t first = f->line->commands.len;
	const char *start = shell->dirs.dir;
	const struct sh_node *condition = demanded(f, node, at);

	at = masked(at, SH_CONDITIONAL);
	at.place.repeated |= node->kind == SH_LOOP;
	at.place.conditional |= node->kind == SH_BRANCH && node->words.len;
	EACH(part, node->parts) {
		const char *before = shell->dirs.dir;

		if (condition && part == node->parts.at)
			walk(f, condition, shell, masked(at, SH_DECIDES));
		else
			walk(f, *part, shell, at);
		at.place.conditional |= node->kind == SH_BRANCH;
		if (shell->dirs.dir != before)
			shell->dirs = (struct sh_dirs){ 0 };
	}
	/* The second time round, a loop that moves starts somewhere else. */
	for (size_t i = first; node->kind == SH_LOOP && shell->dirs.dir != start && i < f->line->commands.len;
	     i++)
		f->line->commands.at[i].place.dir = NULL;
}

static void define(struct flow *f, const struct sh_node *node, bool sure)
{
	struct sh_function *function = NEW(f->s, struct sh_function);

	if (f->functions.len == MOST_FUNCTIONS)
		f->line->problem = str_or(f->line->problem, "it defines too many functions");
	if (!node->parts.len || f->functions.len == MOST_FUNCTIONS)
		return;
	*function = (struct sh_function){ node->words.at->text, node->parts.at[0], sure && !f->subshells };
	PUSH(f->s, f->functions, function);
}

static void walk(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	if (f->calls && ++f->called > MOST_CALLED) {
		f->line->problem = str_or(f->line->problem, "its functions are called too often to follow");
		return;
	}
	struct context inside = masked(at, SH_SUBSTITUTED);

	f->called += f->calls ? node->source_len / 16 : 0;
	EACH(word, node->assignments)
		expand(f, word, shell, sh_only_captures(node) ? at : inside);
	EACH(word, node->words)
		expand(f, word, shell, inside);
	EACH(redirect, node->redirects)
		expand(f, &(*redirect)->word, shell, inside);
	/* If its redirection fails, a compound command is skipped and the line goes on. */
	at.sure &= !node->redirects.len || at.place.exit_masking == SH_DECIDES;
	if (node->kind != SH_SIMPLE && node->redirects.len)
		emit(f, node, shell, at);
	EACH(redirect, node->redirects)
		at.place.fed |= node->kind != SH_SIMPLE && (*redirect)->kind == SH_TEXT;

	switch (node->kind) {
	case SH_SIMPLE:
		walk_simple(f, node, shell, at);
		break;
	case SH_LIST:
		walk_list(f, node, shell, at);
		break;
	case SH_CHAIN:
		walk_chain(f, node, shell, at);
		break;
	case SH_PIPELINE:
		walk_pipeline(f, node, shell, at);
		break;
	case SH_SUBSHELL:
		walk_apart(f, node->parts.at[0], shell, at);
		break;
	case SH_GROUP:
		walk(f, node->parts.at[0], shell, at);
		break;
	case SH_BRANCH:
	case SH_LOOP:
		walk_maybe(f, node, shell, at);
		break;
	case SH_FUNCTION:
		define(f, node, at.sure);
		break;
	case SH_TEST:
		break;
	}
}

/*
 * The text through which `trap`, `eval` or a child shell may run a function.
 * NULL if a variable may run any.
 */
static const char *indirect_text(const struct flow *f)
{
	buf text = { 0 };

	EACH(command, f->line->commands) {
		sh_words words = sh_own_words(command->node);

		if (words.len && words.at->dynamic)
			return NULL;
		if (!words.len || !str_among(words.at->text, "trap eval export"))
			continue;
		for (size_t i = 1; i < words.len; i++)
			buf_fmt(f->s, &text, "%s ", words.at[i].text);
	}
	return buf_text(&text);
}

/* Read the functions that may run unseen, and say whether one of them may exit with 0. */
static bool call_mentioned(struct flow *f, struct context at)
{
	const char *indirect = f->functions.len ? indirect_text(f) : NULL;
	bool leaves = false;

	at.place.repeated = true;
	for (size_t i = 0; i < f->functions.len; i++) {
		struct sh_function *function = f->functions.at[i];
		const struct sh_function *latest = sh_function_named(&f->functions, function->name);
		/* A later definition may have been skipped. */
		bool unseen = (latest != function && latest->called) || !indirect ||
		              strstr(indirect, function->name);

		if (unseen && !function->called)
			call(f, function, &(struct shell){ 0 }, at);
		leaves |= unseen && function->leaves;
	}
	return leaves;
}

struct sh_line sh_read(scope *s, const char *text, size_t len, struct sh_place place, int depth,
                       struct sh_bounds bounds)
{
	struct sh_tree tree = sh_parse(s, text, len, depth, bounds);
	struct sh_line line = { .problem = tree.problem, tree.too_deep, tree.too_large, tree.thinned };
	struct flow f = { s, &line };
	struct context at = { place, place.exit_masking == SH_DECIDES };

	if (tree.too_large)
		return line;
	walk(&f, tree.root, &(struct shell){ .dirs.dir = place.dir }, at);
	bool leaves_unseen = call_mentioned(&f, at);

	EACH(command, line.commands)
		if ((line.problem || leaves_unseen) && command->place.exit_masking == SH_DECIDES)
			command->place.exit_masking = SH_BYPASSED;
	return line;
}
