#include "gate/prelude.h"

#include "base/clock.h"
#include "base/host.h"
#include "base/path.h"
#include "base/text.h"

#include <bw/watch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The shell runs these itself, or passes functions by for the word after them. */
#define NOT_PROGRAMS "command builtin exec source . eval trap"
/* What these start must outlive its shell, and a watched command does not. */
#define DETACHERS "nohup setsid"
#define LINKED "git gh glab npm pnpm yarn bun cargo twine gem uv poetry"
#define KEYWORDS "time noglob nocorrect"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-"

bool prelude_in_force(const struct gate *g)
{
	return g->event.prelude ||
	       FIND(worktree, g->worktrees,
	            worktree->ledger && FIND(session, worktree->ledger->state->sessions,
	                                     same_session(&session->who, &g->who) && session->prelude));
}

const char *prelude_name_for(scope *s, const struct step *step)
{
	/* Another shell does not have the functions, so it is that shell which is watched. */
	while (step->parent && !str_eq(step->parent->program, "eval"))
		step = step->parent;

	sh_words words = step->node && step->node->kind == SH_SIMPLE ? step->node->words : (sh_words){ 0 };

	while (words.len && (str_among(words.at->text, KEYWORDS) || *words.at->text == '-'))
		words = words_from(words, 1);
	if (!words.len || words.at->dynamic || words.at->glob || str_among(words.at->text, NOT_PROGRAMS) ||
	    str_among(path_base(words.at->text), DETACHERS))
		return NULL;
	const char *name = words.at->home ? path_expand_home(s, words.at->text) : words.at->text;

	return *name && !name[strspn(name, NAME_LETTERS)] ? name : NULL;
}

static const char *link_of(scope *s, const char *name)
{
	return path_in_state(s, str_fmt(s, BW_WATCH_LINKS "/%s", name));
}

bool prelude_links(scope *s, const struct step *step)
{
	const char *link =
	        str_among(step->program, LINKED) && step->words.len && !strchr(step->words.at->text, '/')
	                ? link_of(s, step->program)
	                : NULL;

	return link && access(link, X_OK) == 0;
}

static bool is_installed(scope *s, const char *name)
{
	strs dirs = strs_split(s, getenv("PATH"), ":");

	return FIND(dir, dirs, !str_ends(dir, BW_WATCH_LINKS) && access(path_join(s, dir, name), X_OK) == 0);
}

/* A link to a program that is not there would change what `command -v` says. */
static void make_links(scope *s)
{
	const char *watcher = installed_file(s, install_hooks_dir, "bw-watch");
	strs names = strs_split(s, LINKED, " ");

	EACH_OF(name, names) {
		const char *link = link_of(s, name);

		if (!link || !watcher || dir_make(s, path_parent(s, link), 0700) < 0)
			return;
		const char *fresh = str_fmt(s, "%s.%ld", link, (long)getpid());

		if (!is_installed(s, name))
			file_remove(link);
		else if (!str_eq(path_real(s, link), path_real(s, watcher)) && symlink(watcher, fresh) == 0 &&
		         rename(fresh, link) < 0)
			file_remove(fresh);
	}
}

static const char *calls_dir(scope *s)
{
	return path_in_state(s, "bw/watch/calls");
}

static const char *agent_prefix(const struct gate *g)
{
	return str_fmt(g->s, "%.12s-",
	               hash_name(g->s, LIST(g->who.host, str_or(g->who.session, ""), g->who.agent)));
}

/* If this fails, the line is read, as it is where there is no prelude. */
void prelude_wrap(struct gate *g, const char *call, strs names)
{
	scope *s = g->s;
	const char *dir = calls_dir(s), *watcher = installed_file(s, install_hooks_dir, "bw-watch");

	if (!dir || !watcher || !names.len || dir_make(s, dir, 0700) < 0)
		return;
	const char *text = str_fmt(s, "[ . -ef %s ] && __bw_wrap %s %s\n", text_quote(s, g->event.cwd),
	                           text_quote(s, watcher), strs_join(s, &names, " "));

	file_replace(s, str_fmt(s, "%s/%s%s.sh", dir, agent_prefix(g), call), text, strlen(text), 0);
}

void prelude_unwrap(struct gate *g, const char *call)
{
	const char *dir = calls_dir(g->s);
	strs names = dir ? dir_list(g->s, dir) : (strs){ 0 };

	EACH_OF(name, names)
		if (call ? strstr(name, call) != NULL : str_starts(name, agent_prefix(g)))
			file_remove(path_join(g->s, dir, name));
}

void prelude_prepare(struct gate *g)
{
	if (g->event.prelude)
		make_links(g->s);
	dir_remove_older(g->s, calls_dir(g->s), DAY);
}
