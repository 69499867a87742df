/* What a command starts from a project's files, and which of those files are tests. */
#include "base/path.h"
#include "lines.h"
#include "project/scripts.h"
#include "project/test_paths.h"

static const char *from_list(scope *s, const char *path, void *list)
{
	const char *name = str_fmt(s, "%s=", path_inside(path, "/app") ? path_inside(path, "/app") : path);

	EACH(entry, *(strs *)list)
		if (str_starts(*entry, name))
			return with_double_quotes(s, *entry + strlen(name));
	return NULL;
}

/* Given COMMAND|NAME=TEXT|..., where the command starts in /app. In a word, `~` stands for a space. */
static scripts started(scope *s, const char *given)
{
	strs parts = strs_split(s, given, "|"), texts = strs_split(s, *parts.at, " ");
	bool shell = str_eq(*texts.at, "sh");
	sh_words words = { 0 };

	EACH(text, texts) {
		strs pieces = strs_split(s, *text, "~");

		PUSH(s, words, (struct sh_word){ strs_join(s, &pieces, " "), .dynamic = strchr(*text, '$') });
	}
	return project_scripts(s, &(struct file_source){ from_list, &parts }, "/app",
	                       words_from(words, shell), shell);
}

/* `?` marks a conditional text, and `-` an excused one. */
static const char *texts_started(scope *s, const char *given)
{
	scripts found = started(s, given);
	strs texts = { 0 };

	EACH(script, found)
		PUSH(s, texts,
		     str_fmt(s, "%s%s%s%s", script->conditional ? "?" : "", script->excused ? "-" : "",
		             script->text,
		             str_eq(script->dir, "/app") ? "" : str_fmt(s, " in %s", script->dir)));
	return strs_join(s, &texts, ", ");
}

static const char *places_started(scope *s, const char *given)
{
	scripts found = started(s, given);
	strs places = { 0 };

	EACH(script, found)
		PUSH(s, places, str_fmt(s, "%s:%d", script->file, script->line));
	return strs_join(s, &places, ", ");
}

#define SCRIPTS(members) "|package.json={'scripts': {" members "}}"
#define AROUND SCRIPTS("'prego': 'a', 'go': 'b', 'postgo': 'c', 'test': 't', 'start': 's', 'add': 'x'")
#define CYCLE SCRIPTS("'postversion': 'v', 'preversion': 'u', 'postpublish': 'q', 'prepublishOnly': 'p'")
#define MEMBER                                                                                               \
	"|package.json={'workspaces': ['libs/*'], 'scripts': {'go': 'root'}}"                                \
	"|libs/ui/package.json={'name': '@acme/ui', 'scripts': {'go': 'ui'}}"
#define TASKS SCRIPTS("'a:x': 'x', 'a:y': 'y', 'a:y:z': 'z', 'preb': 'p', 'b': 'b'")

static const struct row packages[] = {
	{ "npm run go" AROUND, "a, b, c" },
	{ "/usr/bin/npm -s run-script go" AROUND, "a, b, c" },
	{ "npm run go --ignore-scripts" AROUND, "b" },
	{ "npm run go one --silent -- --two a;~b $X" AROUND, "a, b one --two 'a; b' \"${unknown}\", c" },
	{ "npm t" AROUND, "t" },
	{ "npm start" AROUND, "s" },
	{ "npm go" AROUND, "" },
	{ "npm run" AROUND, "" },
	{ "npm run $X" AROUND, "" },
	{ "npm run go --help" AROUND, "" },
	{ "npm run go" SCRIPTS("'prego': 'a', 'go': 1"), "" },
	{ "npm run go|package.json={broken", "" },
	{ "pnpm go --help" AROUND, "a, b --help, c" },
	{ "pnpm run --silent go" AROUND, "a, b, c" },
	{ "pnpm add" AROUND, "" },
	{ "pnpm run add" AROUND, "x" },
	{ "yarn go -- -x" AROUND, "a, b -x, c" },
	{ "yarn go|.yarnrc.yml=" AROUND, "b" },
	{ "yarn go|package.json={'packageManager': 'yarn@4.1.0', 'scripts': {'go': 'b', 'prego': 'a'}}",
	  "b" },
	{ "bun go" AROUND, "a, b, c" },
	{ "bun test" AROUND, "" },
	{ "bun run test" AROUND, "t" },
	{ "node --run go -- -x" AROUND, "b -x" },
	{ "node tool.js --run go" AROUND, "" },
	{ "npm version patch -m x" CYCLE, "u, v" },
	{ "bun pm version patch" CYCLE, "u, v" },
	{ "bun pm go" AROUND, "" },
	{ "yarn --ignore-scripts go" AROUND, "a, b, c" },
	{ "npm version" CYCLE, "" },
	{ "yarn version --patch" CYCLE, "u, v" },
	{ "npm publish --tag next" CYCLE, "p, q" },
	{ "npm publish --ignore-scripts" CYCLE, "" },
	{ "npm publish a.tgz" CYCLE, "" },
	{ "npm run go|/package.json={'scripts': {'go': 'up'}}", "up in /" },
	{ "npm run go|package.json={}|/package.json={'scripts': {'go': 'up'}}", "" },
	{ "npm run go --prefix libs/ui" MEMBER, "ui in /app/libs/ui" },
	{ "npm --prefix $X run go" MEMBER, "" },
	{ "pnpm -C libs/ui go" MEMBER, "ui in /app/libs/ui" },
	{ "yarn --cwd=libs/ui/src go" MEMBER, "ui in /app/libs/ui" },
	{ "npm run go -w libs/ui" MEMBER, "ui in /app/libs/ui" },
	{ "pnpm --filter @acme/ui go" MEMBER, "ui in /app/libs/ui" },
	{ "yarn workspace @acme/ui run go" MEMBER, "ui in /app/libs/ui" },
	{ "npm run go -w other" MEMBER, "" },
	{ "npm run go -ws" MEMBER, "" },
	{ "pnpm -r go" MEMBER, "" },
	{ "run-s a:* b" TASKS, "x, y, p, b" },
	{ "npm-run-all -p a:** --max-parallel 2" TASKS, "x, y, z" },
	{ "run-p a:x~--~-w -- b" TASKS, "x -w" },
};

static const struct row makefiles[] = {
	{ "make|Makefile=.PHONY: a\n%.o: %.c\n\tcc\na:\n\t@one\nb:\n\ttwo", "one" },
	{ "make -j 4 -Otarget|makefile=.DEFAULT_GOAL := b\na:\n\tone\nb:\n\ttwo", "two" },
	{ "make c a|Makefile=a:\n\tone\nb: a ; two\nc: a b # d\n\n# note\n\t-three\nd:\n\tno",
	  "one, two, -three" },
	{ "make -i|Makefile=a:\n\tone", "-one" },
	{ "make -n|Makefile=a:\n\tone", "" },
	{ "make -sq|Makefile=a:\n\tone", "" },
	{ "make $GOAL|Makefile=a:\n\tone", "" },
	{ "make|Makefile=\357\273\277a:\r\n\tone \\\r\n\ttwo\r\n", "one \\\n\ttwo" },
	{ "make|Makefile=A = $(B)\nC := ${B}\nB = x\nB += y\nB ?= z\na: p q\n\t$(A) $C $$D $@ $< $^",
	  "x y ${B} $D a p p q" },
	{ "make G=hg|Makefile=export G = git\na:\n\t$(G) push\n\t$(MAKE) b", "hg push, make G=hg b" },
	{ "make G=$X|Makefile=G = git\na:\n\t$(G) push", "${unknown} push" },
	{ "make|Makefile=V != date\na:\n\ttag $(V) $(shell a $(b)) $(V:a=b)",
	  "tag ${unknown} ${unknown} ${unknown}" },
	{ "make|Makefile=R = a\nifdef CI\nR = b\nendif\na:\n\tpush $R", "push ${unknown}" },
	{ "make|Makefile=R = a\na: R = b\na:\n\tpush $R", "push ${unknown}" },
	{ "make|Makefile=a:\n\tone\nifeq ($(A),b)\n\ttwo\nelse ifdef C\n\tthree\nendif\n\tfour",
	  "one, ?two, ?three, four" },
	{ "make|Makefile=a:\nifdef B\na: b\nendif\nb:\n\tone", "?one" },
	{ "make a b|a=|b=|Makefile=.PHONY: b\na b:\n\tdo $@", "?do a, do b" },
	{ "make|Makefile=define A\n@one\nb: two\nendef\na:\n\t$(A)", "one, b: two" },
	{ "make|Makefile=.ONESHELL:\na:\n\tcd b\n\tone", "cd b\none" },
	{ "make b|Makefile=D = mk\n-include $(D)/b.mk none|mk/b.mk=b:\n\tone", "one" },
	{ "make -C web -f x.mk|web/x.mk=a:\n\tls $(CURDIR)", "ls /app/web in /app/web" },
	{ "make|Makefile=a: b\n\tone\nb: a\n\ttwo", "two, one" },
	{ "make|Makefile=A = $A$A\na:\n\t$A", "${unknown}" },
	{ "make|Makefile=include Makefile Makefile", "" },
};

static const struct row shell_scripts[] = {
	{ "./a x|a=#!/bin/sh\r\none\r\n", "#!/bin/sh\none\n" },
	{ "bin/a|bin/a=\357\273\277#!/usr/bin/env -S bash -e", "#!/usr/bin/env -S bash -e" },
	{ "./a|a=#!/usr/bin/env python3\none", "" },
	{ "./a|a=one", "" },
	{ "sh ./a|a=one", "one" },
	{ "sh ./make|make=one|Makefile=a:\n\ttwo", "one" },
	{ "a|a=#!/bin/sh", "" },
	{ "./$A|$A=#!/bin/sh", "" },
};

static const struct row places[] = {
	{ "npm test|package.json={'test': 1,\r\n'scripts': {\r\n'a': 'test',\r\n'test': 'x'}}",
	  "/app/package.json:4" },
	{ "make|Makefile=A = a \\\n b\na: b\n\tone\ninclude b.mk|b.mk=b:\n\ttwo",
	  "/app/b.mk:2, /app/Makefile:4" },
	{ "sh ../a.sh|/a.sh=one", "/a.sh:1" },
};

static const char *test_or_not(scope *s, const char *path)
{
	(void)s;
	return path_is_test(path) ? "test" : "";
}

static const struct row paths[] = {
	{ "tests/helpers.py", "test" },   { "web/src/a.test.tsx", "test" },
	{ "pkg/a_test.go", "test" },      { "pkg/testdata/a.txt", "test" },
	{ "app/conftest.py", "test" },    { "test.js", "test" },
	{ "Shop.Tests/Cart.cs", "test" }, { "src/CartTest.php", "test" },
	{ "src/latest.js", "" },          { "contest/a.c", "" },
	{ "src/Contest.java", "" },       { "testament.md", "" },
};

int main(void)
{
	return RUN_ROWS(packages, texts_started) + RUN_ROWS(makefiles, texts_started) +
	               RUN_ROWS(shell_scripts, texts_started) + RUN_ROWS(places, places_started) +
	               RUN_ROWS(paths, test_or_not) >
	       0;
}
