/* The shell reader: words, commands, what decides the exit code, directories and limits. */
#include "rows.h"
#include "shell/flow.h"

#include <stdlib.h>

static struct sh_line read_line(scope *s, const char *text)
{
	return sh_read(s, text, strlen(text), (struct sh_place){ "." }, 0, (struct sh_bounds){ 0 });
}

/* Each command's words, parted by commas. A ~ marks a word whose value is not in its text. */
static const char *words_of(scope *s, const char *given)
{
	struct sh_line line = read_line(s, given);
	strs commands = { 0 };

	EACH(command, line.commands) {
		strs words = { 0 };

		EACH(word, command->node->words)
			PUSH(s, words, str_fmt(s, "%s%s", word->dynamic ? "~" : "", word->text));
		if (words.len && command->node->kind == SH_SIMPLE)
			PUSH(s, commands, strs_join(s, &words, ","));
	}
	if (line.problem)
		PUSH(s, commands, str_fmt(s, "(%s)", line.problem));
	return strs_join(s, &commands, " ");
}

static const struct row words[] = {
	{ "", "" },
	{ "# only a comment", "" },
	{ "a 'b c' \"d e\" f\\ g", "a,b c,d e,f g" },
	{ "a''b\"c\"\\d ''", "abcd," },
	{ "a \"x\\\"y\\$z\\n\" '\\'", "a,x\"y$z\\n,\\" },
	{ "a $'\\x41\\101\\u00e9\\t\\''", "a,AAé\t'" },
	{ "a $'b\\0c'd", "a,bd" },
	{ "a $\"b\" $ \"$\"", "a,b,$,$" },
	{ "a b#c #d\ne", "a,b#c e" },
	{ "# it's\na # that's", "a" },
	{ "a \\\n b c\\\nd", "a,b,cd" },
	{ "a &\\\n& b", "a b" },
	{ "a # b \\\nc", "a c" },
	{ "a $x \"${y:-z}\" '$x' $1", "a,~$x,~${y:-z},$x,~$1" },
	{ "a {b,c} {1..3} {} {d} '{e,f}'", "a,~{b,c},~{1..3},{},{d},{e,f}" },
	{ "X=1 Y=\"a b\" a Z=2", "a,Z=2" },
	{ "X\\\nY=1 a", "a" },
	{ "x=(a $(b) c) y+=1 z[1]=2; d", "b d" },
	{ "declare -A m=([k]=v\n[l]=$(a))", "a declare,-A,~m=" },
	{ ">f a 2>&1 b <g c&>h", "a,b,c" },
	{ "a 2 >f 3>g {fd}>h", "a,2" },
	{ "a >&2 <&- >|f <>g", "a" },
};

static const struct row commands[] = {
	{ "a; b & c && d || e | f |& g\nh", "a b c d e f g h" },
	{ "a &&\n\nb |\n# note\nc", "a b c" },
	{ "(a; (b)); { c; { d; }; }", "a b c d" },
	{ "((a) | b)", "a b" },
	{ "! time -p a", "a" },
	{ "a { } if then done", "a,{,},if,then,done" },
	{ "if a; then b; elif c; then d; else e; fi", "a b c d e" },
	{ "while a; do b; done; until c\ndo d\ndone <f", "a b c d" },
	{ "for x in 1 $(a); do b; done", "a b" },
	{ "for x do a; done; for ((i=0; i<3; i++)); do b; done", "a b" },
	{ "select x in 1; do a; done", "a" },
	{ "case $(a) in x|y) b;; (z) c;& *) d;;& w) esac; e", "a b c d e" },
	{ "x=$(case 1 in 1) a;; esac); b", "a b" },
	{ "[[ -f x && $(a) < y || x =~ ^(b|c)$ ]] && d", "a d" },
	{ "(( x = (1 << 2) + $(a) )); b $((3 > 2))", "a b,~$((3 > 2))" },
	{ "a \"$(b \"$(c ')')\")\"", "c,) b,~$(c ')') a,~$(b \"$(c ')')\")" },
	{ "a `b \\`c\\``", "c b,~`c` a,~`b \\`c\\``" },
	{ "a \"${x:-$(b)}\"", "b a,~${x:-$(b)}" },
	{ "a ${x:-'$(b)'}", "a,~${x:-'$(b)'}" },
	{ "a \"${x:-'$(b)'}\"", "b a,~${x:-'$(b)'}" },
	{ "a \"${x#'\"'}\"; b; c \"${x#'\"'}\"", "a,~${x#'\"'} b c,~${x#'\"'}" },
	{ "a '$(b)' \"\\$(c)\" \\`d\\`", "a,$(b),$(c),`d`" },
	{ "a <(b) > >(c)", "b c a,~<(b)" },
	{ "x=$(a # it's )\n); b", "a b" },
	{ "a !(b|c)", "a,~!(b|c)" },
	{ "f() { a; }; b", "b" },
	{ "f() { a; }; f; f", "a a" },
	{ "function f { a; }; function g() (f); g", "a" },
	{ "f() { a; }; trap f EXIT", "trap,f,EXIT a" },
	{ "f() { a; }; if b; then f() { c; }; fi; f", "b f c a" },
	{ "a() { b; }; unset -f a; a", "unset,-f,a a b" },
	{ "(a() { b; }); a", "a b" },
	{ "a() { command a; }; a", "command,a" },
};

static const struct row documents[] = {
	{ "a <<E\nb\nE\nc", "a c" },
	{ "a <<E && b | c\ntext\nE\nd", "a b c d" },
	{ "a <<E <<'F'\n$(b)\nE\n$(c)\nF\nd", "b a d" },
	{ "a <<\\E\n$(b)\nE", "a" },
	{ "a <<E\"O\"F\n`b`\nEOF\nc", "a c" },
	{ "a <<E\n'$(b)' \\$(c) `d`\nE", "b d a" },
	{ "a <<-E\n\tb\n\tE\nc", "a c" },
	{ "a <<E\n E\nE \nb\nE\nc", "a c" },
	{ "a <<E\nb\\\nE\nc\nE\nd", "a d" },
	{ "a <<'E'\nb\\\nE\nc", "a c" },
	{ "a <<E\nnever ended", "a" },
	{ "a <<''\nb\n\nc", "a c" },
	{ "x=\"$(a <<'E'\nit's 7\" (1))\nE\n)\" && b", "a b" },
	{ "x=$(a <<E\nb\nE); c", "a c" },
	{ "x=$(a <<E) ; b\nc\nE\nd", "a b d" },
	{ "a <<E; x=$(b\nc)\nd\nE", "a b c" },
	{ "if a <<E; then\nb\nE\nc; fi", "a c" },
	{ "a <<< \"$(b) c\"\nd", "b a d" },
	{ "a $((1 <<2))\nb", "a,~$((1 <<2)) b" },
};

/* What can be read is still read, since bash runs the lines before a mistake. */
static const struct row mistakes[] = {
	{ "a; b 'c", "a b,c (a ' quote is never closed)" },
	{ "a \"b", "a,b (a \" quote is never closed)" },
	{ "a\n(b", "a b (a parenthesis is never closed)" },
	{ "a\n)\nb", "a b (its syntax is not valid)" },
	{ "if a; then b", "a b (`fi` is missing)" },
	{ "a &&", "a (a command is missing)" },
	{ "a >", "a (a redirection has no target)" },
	{ "a (b)", "a b (a parenthesis is out of place)" },
	{ "a[1 + 1]=x b", "a[1,+,1]=x,b (a subscript holds a space or an operator)" },
	{ "a \"${x:-'}'}\"; b", "a,~${x:-'}'} b (a ' quote inside \"${...}\" hides a brace)" },
	{ "coproc a", "a (it uses coproc)" },
	{ "f() { f; }; f", "(its functions call each other too deeply)" },
};

/* The place of the last command called t. */
static struct sh_place place_of(scope *s, const char *given)
{
	struct sh_line line = read_line(s, given);
	struct sh_place place = { "no such command", SH_BYPASSED };

	EACH(command, line.commands)
		if (command->node->words.len && str_eq(command->node->words.at->text, "t"))
			place = command->place;
	return place;
}

static const char *masking_of(scope *s, const char *given)
{
	static const char *const names[] = {
		[SH_DECIDES] = "decides",         [SH_PIPED] = "piped",
		[SH_FOLLOWED] = "followed",       [SH_EXCUSED] = "excused",
		[SH_CONDITIONAL] = "conditional", [SH_NEGATED] = "negated",
		[SH_SUBSTITUTED] = "substituted", [SH_DETACHED] = "detached",
		[SH_BYPASSED] = "bypassed",
	};
	struct sh_place place = place_of(s, given);

	return str_fmt(s, "%s%s", names[place.exit_masking], place.repeated ? " repeated" : "");
}

static const struct row maskings[] = {
	{ "t", "decides" },
	{ "a; t;\n", "decides" },
	{ "a && t >log 2>&1 && b", "decides" },
	{ "a || b && t", "decides" },
	{ "a | t", "decides" },
	{ "{ a; (t); }", "decides" },
	{ "a & t", "decides" },
	{ "! ! t", "decides" },
	{ "t || exit 1", "decides" },
	{ "t || exit", "decides" },
	{ "t || false", "decides" },
	{ "t || exit 1; a", "decides" },
	{ "t || { a | b; echo no; exit 2; }; a", "decides" },
	{ "t || (exit 1)", "decides" },
	{ "t $((1 / x)) || exit 1; a\n", "decides" },
	{ "a $((1 / x))\nt \"${x:-1}\" $(b) || exit 1\nc", "decides" },
	{ "t; exit $?", "decides" },
	{ "t >log; rc=$?; tail log; exit $rc", "decides" },
	{ "t; rc=$?; a | b; exit \"${rc}\"", "decides" },
	{ "out=$(t 2>&1) && echo \"$out\"", "decides" },
	{ "if ! t; then echo no; exit 1; fi; a", "decides" },
	{ "if t; then a; else exit 1; fi", "decides" },
	{ "a || exit 1; t", "decides" },
	{ "(exit 0); t", "decides" },
	{ "f() { a; }; trap f EXIT; t", "decides" },
	{ "set -o pipefail; t | a", "decides" },
	{ "set -euo pipefail\n{ t; } 2>&1 | a | b", "decides" },
	{ "a && set -o pipefail && t | b", "decides" },
	{ "(set -o pipefail; t | a)", "decides" },
	{ "t | a", "piped" },
	{ "set -e; t | a", "piped" },
	{ "a $((1 / x)); set -o pipefail\nt | b", "piped" },
	{ "a && set -o pipefail; t | b", "piped" },
	{ "(set -o pipefail); t | a", "piped" },
	{ "set -o pipefail | a; t | b", "piped" },
	{ "set -o pipefail; set +o pipefail; t | a", "piped" },
	{ "set -o pipefail; set $flags; t | a", "piped" },
	{ "set -- -o pipefail; t | a", "piped" },
	{ "echo set -o pipefail; t | a", "piped" },
	{ "t; a", "followed" },
	{ "set -e; t; a", "followed" },
	{ "t || false; a", "followed" },
	{ "t || (exit 1); a", "followed" },
	{ "(t || exit 1); a", "followed" },
	{ "t || exit 1 >/no/such/file; a", "followed" },
	{ "t $((1 / x)) || exit 1\na", "followed" },
	{ "{ a ${x y}\nt || exit 1; }\nb", "followed" },
	{ "t \"$(a <<E\nE\n)\" || exit 1\nb", "followed" },
	{ "t; a; exit $?", "followed" },
	{ "t; a; rc=$?; exit $rc", "followed" },
	{ "t; rc=$?; rc=0; exit $rc", "followed" },
	{ "t; rc=$?; exit $other", "followed" },
	{ "t; rc=$?; read rc; exit $rc", "followed" },
	{ "t || true", "excused" },
	{ "t && a || b", "excused" },
	{ "t || exit 0", "excused" },
	{ "t || exit 256", "excused" },
	{ "t || { a && exit 0; exit 1; }", "excused" },
	{ "t || { echo no; exit; }", "excused" },
	{ "t || { trap 'exit 0' EXIT; exit 1; }", "excused" },
	{ "exit() { :; }; t || exit 1", "excused" },
	{ "a || t", "conditional" },
	{ "if t; then a; fi", "conditional" },
	{ "if t; then exit 1; fi", "conditional" },
	{ "if ! t; then a; fi", "conditional" },
	{ "if a; then t; fi", "conditional" },
	{ "case x in x) t;; esac", "conditional" },
	{ "f() { t; }; f", "conditional" },
	{ "for x in 1 2; do t; done", "conditional repeated" },
	{ "! t", "negated" },
	{ "a \"$(t)\"", "substituted" },
	{ "export x=$(t)", "substituted" },
	{ "x=$(t) a", "substituted" },
	{ "x=$(t)$(a)", "substituted" },
	{ "x=${y:-$(t)}", "substituted" },
	{ "x=$(t <<E || { echo no; exit 1; }\nE\n)", "substituted" },
	{ "x=<(t)", "substituted" },
	{ "t &", "detached" },
	{ "t && a & wait", "detached" },
	{ "exit 0; t", "bypassed" },
	{ "a && exit; t", "bypassed" },
	{ "command -p -- exit 0; t", "bypassed" },
	{ "exec a; t", "bypassed" },
	{ "set -n; t", "bypassed" },
	{ "trap 'exit 0' EXIT; t", "bypassed" },
	{ "trap 'a; f' EXIT; f() { exit 0; }; t", "bypassed" },
	{ "f() { exit 0; }; f; t", "bypassed" },
	{ "t && a '", "bypassed" },
};

static const char *dir_of(scope *s, const char *given)
{
	return str_or(place_of(s, given).dir, "unknown");
}

static const struct row dirs[] = {
	{ "t", "." },
	{ "cd a && cd b/../c/ && t", "a/c" },
	{ "cd -P -- 'a b'; t", "a b" },
	{ "cd a; cd ../..; t", ".." },
	{ "cd \"$x\"; cd /srv; t", "/srv" },
	{ "cd; t", "~" },
	{ "cd ~/a && cd b && t", "~/a/b" },
	{ "cd \"$HOME/a\" && t", "~/a" },
	{ "cd a || exit 1; t", "a" },
	{ "(cd a); cd b | c; cd d & t", "." },
	{ "{ cd a; }; t", "a" },
	{ "x=$(cd a && t)", "a" },
	{ "pushd a; pushd b; popd; t", "a" },
	{ "builtin cd a; t", "a" },
	{ "f() { cd a; }; f; t", "a" },
	{ "cd \"$x\" && t", "unknown" },
	{ "cd $HOMELY && t", "unknown" },
	{ "cd ~/$x && t", "unknown" },
	{ "cd ~root && t", "unknown" },
	{ "cd ./~ && t", "unknown" },
	{ "cd a* && t", "unknown" },
	{ "cd - && t", "unknown" },
	{ "popd; t", "unknown" },
	{ "a && cd b; t", "unknown" },
	{ "cd a || cd b; t", "unknown" },
	{ "if a; then cd b; fi; t", "unknown" },
	{ "for x in 1 2; do t; cd a; done", "unknown" },
	{ "eval 'cd a'; t", "unknown" },
};

/* A row is an opener and a closer, parted by an @. */
static const char *deepest(scope *s, const char *given)
{
	strs ends = strs_split(s, given, "@");
	size_t depth = 1;

	while (depth < 1000 && !read_line(s, str_fmt(s, "%sa%s", repeated(s, ends.at[0], depth + 1),
	                                             repeated(s, ends.at[1], depth + 1)))
	                                .too_deep)
		depth++;
	return str_fmt(s, "%zu", depth);
}

static const struct row limits[] = {
	{ "( @ )", "64" },   { "{ @; }", "64" },           { "a \"$(@)\"", "64" },
	{ "${x:-@}", "64" }, { "if a; then @; fi", "64" },
};

/* `r` only reads and `w` may write. Every other command matters. */
static enum sh_weight weigh(const struct sh_node *node, void *arg)
{
	const char *name = node->kind == SH_SIMPLE ? node->words.at->text : "";

	(void)arg;
	return str_eq(name, "r") ? SH_READS_ONLY : str_eq(name, "w") ? SH_MAY_WRITE : SH_MATTERS;
}

static struct sh_line read_thinned(scope *s, const char *text)
{
	return sh_read(s, text, strlen(text), (struct sh_place){ "." }, 0,
	               (struct sh_bounds){ .weigh = weigh });
}

static const char *left_after_thinning(scope *s, const char *given)
{
	struct sh_line line = read_thinned(s, given);
	strs names = { 0 };

	EACH(command, line.commands)
		if (command->node->words.len && command->node->kind == SH_SIMPLE)
			PUSH(s, names, command->node->words.at->text);
	return strs_join(s, &names, " ");
}

static const struct row thinnings[] = {
	{ "r | r | r", "r" },
	{ "r; w; r; w; t; r; r", "r w t r" },
	{ "r && r || r && r || r", "r r" },
	{ "r; r & r & r", "r r" },
	{ "r; (r; r); if r; then r; fi; (r; t)", "r r t" },
	{ "r; r $(r) `r`; r $(t)", "r t r" },
	{ "t $(r) $(w)", "w t" },
	{ "r; false; cd a; r", "r false cd r" },
	{ "r() { t; }; w; r", "w t" },
	{ "f() { w; r; }; r() { t; }; f", "w t" },
	{ "t <<E; r; (r\n$(a)\nE\n)", "a t r r" },
	{ "r; r <<E\n$(t)\nE", "r t r" },
};

static const char *random_line(scope *s, unsigned *seed, int depth)
{
	static const char *const simple[] = { "r", "r",    "r",     "r",      "w",    "w",
		                              "t", "cd a", "false", "exit 0", "[ a ]" };
	static const char *const joints[] = { "; ", "\n", " && ", " || ", " | ", " & " };
	static const char *const around[][2] = { { "(", " )" },
		                                 { "r $( ", " )" },
		                                 { "x=$( ", " )" },
		                                 { "while r; do ", "; done" },
		                                 { "if ", "; then t; fi" } };
	buf text = { 0 };

	for (int left = 1 + rand_r(seed) % 8; left--;) {
		const char *const *ends = around[(size_t)rand_r(seed) % COUNT(around)];

		if (depth && rand_r(seed) % 5 == 0)
			buf_fmt(s, &text, "%s%s%s", ends[0], random_line(s, seed, depth - 1), ends[1]);
		else
			buf_str(s, &text, simple[(size_t)rand_r(seed) % COUNT(simple)]);
		buf_str(s, &text, left ? joints[(size_t)rand_r(seed) % COUNT(joints)] : "");
	}
	return text.at;
}

/* Where each `t` stands, and whether something may write before it. */
static const char *what_matters(scope *s, struct sh_line line)
{
	buf text = { 0 };
	bool written = false;

	EACH(command, line.commands) {
		const char *name = command->node->words.len ? command->node->words.at->text : "";
		struct sh_place at = command->place;

		if (str_eq(name, "t"))
			buf_fmt(s, &text, "%d %s %d %d%d%d%d, ", written, str_or(at.dir, "?"),
			        at.exit_masking, at.background, at.repeated, at.conditional, at.fed);
		written = str_eq(name, "w") || (written && !str_eq(name, "t"));
	}
	return str_fmt(s, "%s%d", buf_text(&text), written);
}

/* The first of a seed's lines that thinning changes. */
static const char *thinning_changes(scope *s, const char *given)
{
	unsigned seed = (unsigned)strtoul(given, NULL, 10), thinned = 0;

	for (int i = 0; i < 2000; i++) {
		const char *text = random_line(s, &seed, 2);
		struct sh_line thin = read_thinned(s, text);

		thinned += thin.thinned;
		if (!str_eq(what_matters(s, thin), what_matters(s, read_line(s, text))))
			return text;
	}
	return thinned > 500 ? "none" : "too few were thinned to tell";
}

static const struct row seeds[] = { { "1", "none" }, { "2", "none" }, { "3", "none" } };

int main(void)
{
	return RUN_ROWS(words, words_of) + RUN_ROWS(commands, words_of) + RUN_ROWS(documents, words_of) +
	               RUN_ROWS(mistakes, words_of) + RUN_ROWS(maskings, masking_of) +
	               RUN_ROWS(dirs, dir_of) + RUN_ROWS(limits, deepest) +
	               RUN_ROWS(thinnings, left_after_thinning) + RUN_ROWS(seeds, thinning_changes) >
	       0;
}
