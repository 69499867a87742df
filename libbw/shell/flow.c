/*
 * Two claims travel down the tree. A place whose veil is SH_DECIDES must have run and succeeded if
 * the line exits 0. A `sure` place must have been reached, and a failing `exit` there fails the line.
 */
#include "shell/flow.h"

#include "base/path.h"

#include <stdlib.h>

enum { LONGEST_DIR = 4096, MOST_FUNCTIONS = 256, MOST_CALLED = 20000 };

struct pushed {
	const char *dir;
	const struct pushed *below;
};

/* What one shell process carries from command to command. A subshell works on a copy. */
struct shell {
	const char *dir;
	const struct pushed *stack;
	bool pipefail;
	bool left; /* It may already have exited with 0. */
};

struct context {
	struct sh_place place;
	bool sure;
};

struct function {
	const char *name;
	const struct sh_node *body;
	bool certain; /* It hides the program of the same name for sure. */
	bool called, running;
};

struct flow {
	scope *s;
	struct sh_line *line;
	VEC(struct function *) functions;
	int subshells;
	int calls;     /* Function calls in progress. */
	size_t called; /* Work done inside them. A few nested calls can multiply it without end. */
	bool trapped;  /* A trap may replace the exit code. */
};

static void walk(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at);

const char *sh_veil_text(enum sh_veil veil)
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
	};

	return texts[veil];
}

static struct context veiled(struct context at, enum sh_veil veil)
{
	at.place.veil = veil == SH_DECIDES || at.place.veil == SH_DECIDES ? veil : at.place.veil;
	at.sure = veil == SH_DECIDES;
	return at;
}

static void walk_apart(struct flow *f, const struct sh_node *node, const struct shell *shell,
                       struct context at)
{
	struct shell copy = *shell;

	at.sure = at.place.veil == SH_DECIDES;
	f->subshells++;
	walk(f, node, &copy, at);
	f->subshells--;
}

const char *sh_move(scope *s, const char *dir, const struct sh_word *word)
{
	bool home = word->home && (!word->text[1] || word->text[1] == '/');

	if (word->dynamic || word->glob || (*word->text == '~' && !home))
		return NULL;
	if (home || *word->text == '/')
		dir = "";
	if (!dir || strlen(dir) + strlen(word->text) > LONGEST_DIR)
		return NULL;
	const char *joined = path_join(s, dir, word->text);

	/* Cleaning "~/.." would lose the home directory. */
	return *joined == '~' ? joined : path_clean(s, joined);
}

/* The words of a simple command, after any `builtin` or `command`. */
static sh_words own_words(const struct sh_node *node)
{
	sh_words words = node->kind == SH_SIMPLE ? node->words : (sh_words){ 0 };

	while (words.len > 1 && str_among(words.at->text, "builtin command"))
		words.at++, words.len--;
	return words;
}

static struct function *function_named(const struct flow *f, const char *name)
{
	for (size_t i = f->functions.len; i--;)
		if (str_eq(f->functions.at[i]->name, name))
			return f->functions.at[i];
	return NULL;
}

static bool is_builtin(const struct flow *f, const struct sh_node *node, const char *names)
{
	sh_words words = own_words(node);

	return words.len && str_among(words.at->text, names) && !function_named(f, node->words.at->text);
}

static bool exits_with_last_status(const struct flow *f, const struct sh_node *node)
{
	sh_words words = own_words(node);

	return is_builtin(f, node, "exit") && !node->background && !node->assignments.len &&
	       (words.len == 1 || (words.len == 2 && str_eq(words.at[1].text, "$?")));
}

enum ending { MAY_SUCCEED, FAILS, EXITS_FAILING };

static enum ending ending_of(const struct flow *f, const struct sh_node *node)
{
	sh_words words = own_words(node);

	if (is_builtin(f, node, "false"))
		return FAILS;
	if (is_builtin(f, node, "exit") && words.len == 2 && str_is_number(words.at[1].text))
		return strtoul(words.at[1].text, NULL, 10) % 256 ? EXITS_FAILING : MAY_SUCCEED;
	if (node->after_or && exits_with_last_status(f, node))
		return EXITS_FAILING;
	if (node->kind != SH_GROUP && node->kind != SH_SUBSHELL)
		return MAY_SUCCEED;
	enum ending last = MAY_SUCCEED;

	EACH(part, node->parts.at[0]->parts) {
		const struct sh_node *step = *part;

		last = step->kind == SH_SIMPLE ? ending_of(f, step) : MAY_SUCCEED;
		if (step->kind != SH_SIMPLE || step->background || !step->words.len ||
		    function_named(f, step->words.at->text) ||
		    (last == MAY_SUCCEED && is_builtin(f, step, "exit exec eval return break continue")))
			return MAY_SUCCEED;
	}
	/* If a redirection fails, the command fails without exiting. */
	return last == EXITS_FAILING && (node->kind == SH_SUBSHELL || node->redirects.len) ? FAILS : last;
}

static void change_dir(struct flow *f, sh_words words, struct shell *shell)
{
	const char *name = words.at->text;
	size_t first = 1;

	while (first < words.len && str_among(words.at[first].text, "-L -P -e --"))
		first++;
	const struct sh_word *target = first < words.len ? &words.at[first] : NULL;

	if (str_eq(name, "popd")) {
		shell->dir = shell->stack && !target ? shell->stack->dir : NULL;
		shell->stack = shell->stack && !target ? shell->stack->below : NULL;
		return;
	}
	if (str_eq(name, "pushd")) {
		struct pushed *top = NEW(f->s, struct pushed);

		*top = (struct pushed){ shell->dir, shell->stack };
		shell->stack = top;
	}
	if (!target)
		shell->dir = str_eq(name, "cd") ? "~" : NULL;
	else if (first + 1 < words.len || *target->text == '-' || *target->text == '+')
		shell->dir = NULL;
	else
		shell->dir = sh_move(f->s, shell->dir, target);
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

static void run_builtin(struct flow *f, const struct sh_node *node, struct shell *shell, bool sure)
{
	sh_words words = own_words(node);
	const char *name = words.at->text;

	if (str_among(name, "cd pushd popd"))
		change_dir(f, words, shell);
	else if (str_eq(name, "set"))
		set_options(words, shell, sure && !node->redirects.len);
	else if (str_eq(name, "exit"))
		shell->left |= ending_of(f, node) == MAY_SUCCEED;
	else if (str_eq(name, "exec"))
		shell->left |= words.len > 1;
	else if (str_eq(name, "trap"))
		f->trapped |= mentions(words, "exit") || mentions(words, "exec") ||
		              (words.len > 1 && function_named(f, words.at[1].text));
	if (str_among(name, "eval shopt"))
		shell->pipefail &= !mentions(words, "pipefail");
	if (str_eq(name, "eval")) {
		shell->left |= mentions(words, "exit") || mentions(words, "exec");
		shell->dir = mentions(words, "cd") || mentions(words, "pushd") ? NULL : shell->dir;
	}
}

static void call(struct flow *f, struct function *function, struct shell *shell, struct context at)
{
	if (function->running || f->calls >= SH_DEEPEST / 8) {
		f->line->problem = str_or(f->line->problem, "its functions call each other too deeply");
		return;
	}
	function->called = function->running = true;
	f->calls++;
	walk(f, function->body, shell, veiled(at, SH_CONDITIONAL));
	f->calls--;
	function->running = false;
}

static void expand(struct flow *f, const struct sh_word *word, const struct shell *shell, struct context at)
{
	at = veiled(at, SH_SUBSTITUTED);
	f->called += f->calls ? strlen(word->text) / 16 + 1 : 0;
	EACH(inner, word->inner)
		walk_apart(f, *inner, shell, at);
}

static void emit(struct flow *f, const struct sh_node *node, const struct shell *shell, struct context at)
{
	if (shell->left || f->trapped)
		at = veiled(at, SH_BYPASSED);
	at.place.dir = shell->dir;
	PUSH(f->s, f->line->commands, (struct sh_command){ node, at.place });
}

static void walk_simple(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	struct function *function = node->words.len ? function_named(f, node->words.at->text) : NULL;

	if (function) {
		struct sh_node *redirections = NEW(f->s, struct sh_node);

		*redirections = (struct sh_node){ SH_GROUP, .redirects = node->redirects };
		emit(f, function->certain ? redirections : node, shell, veiled(at, SH_CONDITIONAL));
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

		if ((*part)->background) {
			here = veiled(at, SH_DETACHED);
			here.place.background = true;
			walk_apart(f, *part, shell, here);
			continue;
		}
		if (part[1])
			here = veiled(at, at.sure && exits_with_last_status(f, part[1]) ? SH_DECIDES
			                                                                : SH_FOLLOWED);
		here.sure = at.sure;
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
		enum ending ending = part->after_or ? ending_of(f, part) : FAILS;

		each[i] = part->after_or ? veiled(left, SH_CONDITIONAL) : left;
		each[i].sure = each[i].place.veil == SH_DECIDES || (!i && at.sure);
		if (ending == MAY_SUCCEED)
			left = veiled(left, SH_EXCUSED);
		else if (ending == EXITS_FAILING && at.sure)
			left = veiled(left, SH_DECIDES);
	}
	return each;
}

static void walk_chain(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	const struct context *each = chain_contexts(f, node, at);
	bool doubt = false; /* A `cd` so far may have been skipped. */

	for (size_t i = 0; i < node->parts.len; i++) {
		const struct sh_node *part = node->parts.at[i];
		const char *before = shell->dir;
		bool exits = part->after_or && ending_of(f, part) == EXITS_FAILING;

		if (part->after_or && doubt)
			shell->dir = NULL;
		walk(f, part, shell, each[i]);
		if (part->after_or) {
			shell->dir = exits || shell->dir == before ? before : NULL;
			doubt = false;
		}
		doubt |= i && shell->dir != before;
	}
	if (doubt && at.place.veil != SH_DECIDES)
		shell->dir = NULL;
}

static void walk_pipeline(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	if (node->negated)
		at = veiled(at, SH_NEGATED);
	if (node->parts.len == 1) {
		walk(f, node->parts.at[0], shell, at);
		return;
	}
	EACH(part, node->parts) {
		walk_apart(f, *part, shell, part[1] && !shell->pipefail ? veiled(at, SH_PIPED) : at);
		at.place.fed = true;
	}
}

static void walk_maybe(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	size_t first = f->line->commands.len;
	const char *start = shell->dir;

	at = veiled(at, SH_CONDITIONAL);
	at.place.repeated |= node->kind == SH_LOOP;
	EACH(part, node->parts) {
		const char *before = shell->dir;

		walk(f, *part, shell, at);
		if (shell->dir != before)
			shell->dir = NULL, shell->stack = NULL;
	}
	/* The second time round, a loop that moves starts somewhere else. */
	for (size_t i = first; node->kind == SH_LOOP && shell->dir != start && i < f->line->commands.len; i++)
		f->line->commands.at[i].place.dir = NULL;
}

static void define(struct flow *f, const struct sh_node *node, bool sure)
{
	struct function *function = NEW(f->s, struct function);

	if (f->functions.len == MOST_FUNCTIONS)
		f->line->problem = str_or(f->line->problem, "it defines too many functions");
	if (!node->parts.len || f->functions.len == MOST_FUNCTIONS)
		return;
	*function = (struct function){ node->words.at->text, node->parts.at[0], sure && !f->subshells };
	PUSH(f->s, f->functions, function);
}

static void walk(struct flow *f, const struct sh_node *node, struct shell *shell, struct context at)
{
	if (f->calls && ++f->called > MOST_CALLED) {
		f->line->problem = str_or(f->line->problem, "its functions are called too often to follow");
		return;
	}
	EACH(word, node->assignments)
		expand(f, word, shell, at);
	EACH(word, node->words)
		expand(f, word, shell, at);
	EACH(redirect, node->redirects)
		expand(f, &(*redirect)->word, shell, at);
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
		/* If its redirection fails, the group is skipped and the line goes on. */
		at.sure &= !node->redirects.len || at.place.veil == SH_DECIDES;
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

/* A function that was defined under a condition, or named to `trap` or `eval`, may run unseen. */
static void call_mentioned(struct flow *f, struct context at)
{
	size_t seen = f->line->commands.len;

	at.place.repeated = true;
	for (size_t i = 0; i < f->functions.len; i++) {
		struct function *function = f->functions.at[i];
		bool mentioned = function_named(f, function->name)->called;

		for (size_t j = 0; j < seen && !function->called && !mentioned; j++) {
			sh_words words = own_words(f->line->commands.at[j].node);

			mentioned = words.len &&
			            (words.at->dynamic || str_among(words.at->text, "trap eval export")) &&
			            (words.at->dynamic || mentions(words, function->name));
		}
		if (mentioned && !function->called)
			call(f, function, &(struct shell){ 0 }, at);
	}
}

struct sh_line sh_read(scope *s, const char *text, size_t len, struct sh_place place, int depth)
{
	struct sh_tree tree = sh_parse(s, text, len, depth);
	struct sh_line line = { .problem = tree.problem, .too_deep = tree.too_deep };
	struct flow f = { s, &line };
	struct context at = { place, place.veil == SH_DECIDES };

	walk(&f, tree.root, &(struct shell){ .dir = place.dir }, at);
	call_mentioned(&f, at);
	EACH(command, line.commands)
		if (line.problem && command->place.veil == SH_DECIDES)
			command->place.veil = SH_BYPASSED;
	return line;
}
