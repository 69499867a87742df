#include "base/file.h"
#include "base/path.h"
#include "project/script_readers.h"

#include <fcntl.h>

enum { FIRST_BYTES = 1024, LARGEST_FILE = 512 << 10, LARGEST_SHELL_SCRIPT = 128 << 10 };

static const char *text_of_open_file(scope *s, const file *f)
{
	struct stat st;
	buf text = { 0 };

	if (fstat(f->fd, &st) < 0)
		return NULL;
	if (!S_ISREG(st.st_mode))
		return "";
	if (file_read_at(&text, s, f, 0, st.st_size < FIRST_BYTES ? (size_t)st.st_size : FIRST_BYTES) < 0)
		return NULL;
	if (memchr(text.at, '\0', text.len))
		return "";
	if (st.st_size > LARGEST_FILE ||
	    file_read_at(&text, s, f, (int64_t)text.len, (size_t)st.st_size - text.len) < 0)
		return NULL;
	return text.at;
}

/* A folder or a binary is there, which matters to make, but has no text. */
static const char *read_from_disk(scope *s, const char *path, void *arg)
{
	file *f;

	(void)arg;
	if (file_open(&f, s, path, O_RDONLY | O_NONBLOCK | O_NOCTTY) < 0)
		return NULL;
	const char *text = text_of_open_file(s, f);

	scope_release(s, f);
	return text;
}

const struct file_source files_on_disk = { .read = read_from_disk };

char *reading_text(const struct reading *r, const char *path)
{
	const char *text = r->files->read(r->s, path, r->files->arg);

	if (!text)
		return NULL;
	char *copy = str_copy(r->s, str_or(str_after(text, "\xef\xbb\xbf"), text)), *to = strchr(copy, '\r');

	for (const char *from = to; from; from = *from ? from + 1 : NULL)
		if (from[0] != '\r' || from[1] != '\n')
			*to++ = *from;
	return copy;
}

const char *reading_dir(const struct reading *r, const struct args *args, const struct command_spec *spec)
{
	const char *dir = args_dir(r->s, args, spec, r->dir);

	dir = dir ? path_expand_home(r->s, dir) : NULL;
	return str_starts(dir, "/") ? path_clean(r->s, dir) : NULL;
}

void reading_add(struct reading *r, struct script script)
{
	if (r->found.len < MOST_SCRIPTS && script.text[strspn(script.text, " \t\n")])
		PUSH(r->s, r->found, script);
}

static bool names_a_shell(scope *s, const char *text)
{
	if (!str_starts(text, "#!"))
		return false;
	strs words = strs_split(s, str_part(s, text + 2, strcspn(text + 2, "\n")), " \t");

	EACH(word, words)
		if (!str_eq(path_base(*word), "env") && **word != '-' && !strchr(*word, '='))
			return str_among(path_base(*word), "sh bash dash ash ksh zsh");
	return false;
}

static void read_shell_script(struct reading *r, bool shell)
{
	const struct sh_word *word = r->words.at;
	const char *name = word->home ? path_expand_home(r->s, word->text) : word->text;
	const char *path = path_clean(r->s, path_join(r->s, r->dir, name)), *text = reading_text(r, path);

	if (text && strlen(text) <= LARGEST_SHELL_SCRIPT && (shell || names_a_shell(r->s, text)))
		reading_add(r, (struct script){ .text = text, .dir = r->dir, .file = path, .line = 1 });
}

scripts project_scripts(scope *s, const struct file_source *files, const char *dir, sh_words words,
                        bool shell)
{
	if (!words.len || words.at->dynamic || !str_starts(dir, "/"))
		return (scripts){ 0 };
	struct reading r = { s, files, dir, path_base(words.at->text), words, { 0 } };

	if (!shell) {
		read_package_scripts(&r);
		read_make_recipes(&r);
	}
	if (!r.found.len && (shell || strchr(words.at->text, '/')))
		read_shell_script(&r, shell);
	return r.found;
}
