/* A command's words on the first line, and after it the text of every file that the command names. */
#include "project/scripts.h"
#include "fuzz.h"

static const char *same_text(scope *s, const char *path, void *text)
{
	(void)s;
	return str_ends(path, "missing") ? NULL : text;
}

void fuzz_one(scope *s, const char *bytes, size_t len)
{
	char *text = str_part(s, bytes, len);
	size_t first = strcspn(text, "\n");
	strs texts = strs_split(s, str_part(s, text, first), " ");
	struct file_source files = { same_text, text + first + (text[first] == '\n') };
	sh_words words = { 0 };

	EACH(word, texts)
		PUSH(s, words, (struct sh_word){ *word, .dynamic = strchr(*word, '$') });
	for (int shell = 0; shell < 2; shell++) {
		scripts found = project_scripts(s, &files, "/app/web", words, shell);

		REQUIRE(found.len <= 256);
		EACH(script, found)
			REQUIRE(*script->text && *script->dir == '/' && *script->file == '/' &&
			        script->line > 0);
	}
}
