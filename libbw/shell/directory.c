#include "shell/directory.h"

#include "base/path.h"

#include <stdio.h>

enum { LONGEST_DIR = 1024 };

struct sh_pushed {
	const char *dir;
	const struct sh_pushed *below;
};

/* What follows a variable that starts @p text and stands for a whole directory, or NULL. */
static const char *after_variable(const char *text, const char *const *spellings)
{
	for (; *spellings; spellings++) {
		const char *rest = str_after(text, *spellings);

		if (rest && (!*rest || *rest == '/') && !strpbrk(rest, "$`{("))
			return rest;
	}
	return NULL;
}

const char *sh_move(scope *s, const char *dir, const struct sh_word *word)
{
	const char *text = word->text;
	const char *home = word->dynamic ? after_variable(text, LIST("$HOME", "${HOME}")) : NULL;

	if (word->home && !home)
		home = after_variable(text, LIST("~"));
	if (word->glob || strnlen(text, LONGEST_DIR) == LONGEST_DIR)
		return NULL;
	/* Cleaning "~/.." would lose the home directory. */
	if (home)
		return str_fmt(s, "~%s", home);
	if (word->dynamic || *text == '~')
		return NULL;
	if (*text == '/')
		return path_clean(s, text);
	if (!dir || strlen(dir) + strlen(text) >= LONGEST_DIR)
		return NULL;
	char joined[2 * LONGEST_DIR];

	snprintf(joined, sizeof(joined), "%s/%s", dir, text);
	if (*dir == '~')
		return str_copy(s, joined);
	const char *clean = path_clean(s, joined);

	/* A folder that is really called "~" must not pass for the home directory. */
	return *clean == '~' ? NULL : clean;
}

void sh_change_dir(scope *s, struct sh_dirs *dirs, sh_words words)
{
	const char *name = words.at->text;
	size_t first = 1;

	while (first < words.len && str_among(words.at[first].text, "-L -P -e --"))
		first++;
	const struct sh_word *target = first < words.len ? &words.at[first] : NULL;

	if (str_eq(name, "popd")) {
		dirs->dir = dirs->stack && !target ? dirs->stack->dir : NULL;
		dirs->stack = dirs->stack && !target ? dirs->stack->below : NULL;
		return;
	}
	if (str_eq(name, "pushd")) {
		struct sh_pushed *top = NEW(s, struct sh_pushed);

		*top = (struct sh_pushed){ dirs->dir, dirs->stack };
		dirs->stack = top;
	}
	if (!target)
		dirs->dir = str_eq(name, "cd") ? "~" : NULL;
	else if (first + 1 < words.len || *target->text == '-' || *target->text == '+')
		dirs->dir = NULL;
	else
		dirs->dir = sh_move(s, dirs->dir, target);
}
