/* Whether a command has an option that a person named, wherever it stands and however it is spelled. */
#include "base/path.h"
#include "shell/args.h"

#include <fnmatch.h>

#define GIT_VALUES "-m --message -F --file -o --push-option --author"

static const struct {
	const char *verb, *spellings;
} git_synonyms[] = { { "push", "-f --force" }, { "push", "-d --delete" }, { "commit", "-n --no-verify" } };

bool word_fits(const char *pattern, const char *text)
{
	return str_eq(pattern, text) || (strchr(pattern, '*') && fnmatch(pattern, text, FNM_NOESCAPE) == 0);
}

/* Its words without the values of git's options, and each option also on its own. */
static strs spellings_in(scope *s, strs words, bool git)
{
	/* It has more letters that take the rest of their word, as in -uno. */
	bool commit = git && str_eq(words.at[1], "commit");
	strs found = { 0 };

	for (size_t i = 1; i < words.len && !str_eq(words.at[i], "--"); i++) {
		const char *word = words.at[i], *last = word;

		PUSH(s, found, word);
		if (git && *word == '+')
			PUSH(s, found, "--force");
		if (*word == '-' && strchr(word, '='))
			PUSH(s, found, str_part(s, word, strcspn(word, "=")));
		for (const char *letter = word + 1;
		     *word == '-' && word[1] != '-' && *letter && letter < word + 32; letter++) {
			PUSH(s, found, str_fmt(s, "-%c", *letter));
			last = letter[1] ? NULL : LAST(found);
			if (*letter == '=' || (git && str_among(LAST(found), GIT_VALUES)) ||
			    (commit && strchr("uScCt", *letter)))
				break;
		}
		i += git && str_among(last, GIT_VALUES);
	}
	return found;
}

bool texts_have_any(scope *s, strs words, strs options)
{
	bool git = words.len > 1 && str_eq(path_base(words.at[0]), "git");
	strs found = spellings_in(s, words, git);

	EACH_ROW(row, git_synonyms)
		if (git && str_eq(words.at[1], row->verb) &&
		    FIND(each, found, str_among(each, row->spellings)))
			strs_add_all(s, &found, strs_split(s, row->spellings, " ").at);
	EACH_OF(option, options)
		if (FIND(each, found, word_fits(option, each)))
			return true;
	return false;
}
