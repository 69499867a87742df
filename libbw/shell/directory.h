/* Where a shell is after `cd`, `pushd` and `popd`, as far as the text tells. */
#ifndef BW_SHELL_DIRECTORY_H
#define BW_SHELL_DIRECTORY_H

#include "shell/syntax.h"

struct sh_dirs {
	const char *dir; /* As in struct sh_place. */
	const struct sh_pushed *stack;
};

/** Where `cd WORD` leads from @p dir; NULL if unknown. */
const char *sh_move(scope *s, const char *dir, const struct sh_word *word);
/** Follow @p words, which are one of the three commands. */
void sh_change_dir(scope *s, struct sh_dirs *dirs, sh_words words);

#endif
