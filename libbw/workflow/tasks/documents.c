/* Finding, reading and saving task documents. */
#include "base/clock.h"
#include "base/platform.h"
#include "base/text.h"
#include "workflow/tasks/tasks.h"

#include <stdlib.h>
#include <strings.h>

enum { LARGEST_DOCUMENT = 4 << 20, MOST_TRIED = 20 };

int document_read(struct document **out, work *w, const char *name, bool of_change)
{
	scope *s = w->s;
	struct document *doc = *out = NEW(s, struct document);
	buf text = { 0 };

	*doc = (struct document){
		name, str_fmt(s, of_change ? CHANGES_DIR "/%s/tasks.md" : TASKS_DIR "/%s.md", name), of_change
	};

	int code = file_read(&text, s, path_join(s, w->root, doc->path), LARGEST_DOCUMENT);

	if (code == BW_ELIMIT)
		return fail(s, code, "%s is larger than the limit of 4 MiB; split it", doc->path);
	TRY(code);
	if (memchr(buf_text(&text), 0, text.len))
		return fail(s, BW_EINVAL, "%s holds NUL bytes, as UTF-16 does; save it as UTF-8", doc->path);
	outline_read(&doc->outline, s, buf_text(&text), text.len, of_change);
	return 0;
}

const char *document_named(work *w, const char *name)
{
	strs names = document_names(w, 0);
	const char *found = NULL;

	EACH(each, names)
		found = str_eq(*each, name) || (!found && strcasecmp(*each, name) == 0) ? *each : found;
	return found;
}

int document_open(struct document **out, work *w, const char *name)
{
	scope *s = w->s;
	const char *bare = str_or(str_after(name, TASKS_DIR "/"), str_or(name, ""));

	bare = str_ends(bare, ".md") ? str_part(s, bare, strlen(bare) - strlen(".md")) : bare;

	const char *found = document_named(w, bare);

	if (found)
		return document_read(out, w, found, false);
	if (work_name(s, bare, "") == 0 &&
	    path_exists(str_fmt(s, "%s/" CHANGES_DIR "/%s/tasks.md", w->root, bare)))
		return document_read(out, w, bare, true);

	strs names = document_names(w, 0);

	return fail(s, BW_ENOTFOUND, "there is no task document \"%s\"%s", text_brief(s, bare, 80),
	            names.len ? text_suggest(s, bare, &names) : "; `bw task new NAME --goal TEXT` makes one");
}

int document_save(work *w, const struct document *doc)
{
	const char *path = path_real(w->s, path_join(w->s, w->root, doc->path));

	if (doc->outline.md.len > LARGEST_DOCUMENT)
		return fail(w->s, BW_ELIMIT, "%s would grow past the limit of 4 MiB; split it", doc->path);
	TRY(dir_make(w->s, path_parent(w->s, path), 0777));
	return file_replace(w->s, path, doc->outline.md.bytes, doc->outline.md.len, FILE_SYNC | FILE_SHARED);
}

struct dated {
	const char *name;
	int64_t nanoseconds;
};

static int newest_first(const void *left, const void *right)
{
	const struct dated *a = left, *b = right;

	return a->nanoseconds == b->nanoseconds  ? strcmp(a->name, b->name)
	       : a->nanoseconds < b->nanoseconds ? 1
	                                         : -1;
}

strs document_names(work *w, int64_t since)
{
	const int64_t million = 1000000;
	const char *dir = path_join(w->s, w->root, TASKS_DIR);
	strs files = dir_list(w->s, dir), names = { 0 };
	VEC(struct dated) found = { 0 };
	struct stat st;

	EACH(name, files)
		if (str_ends(*name, ".md") && **name != '.' && stat(path_join(w->s, dir, *name), &st) == 0 &&
		    S_ISREG(st.st_mode))
			PUSH(w->s, found,
			     (struct dated){ str_part(w->s, *name, strlen(*name) - strlen(".md")),
			                     st.st_mtime * million * SECOND + PLATFORM_MTIME(&st).tv_nsec });
	if (found.len)
		qsort(found.at, found.len, sizeof(*found.at), newest_first);
	EACH(each, found)
		if (!since || each->nanoseconds / million >= since)
			PUSH(w->s, names, each->name);
	return names;
}

struct document *document_active(work *w)
{
	strs names = document_names(w, 0);
	struct document *doc, *empty = NULL;

	for (size_t i = 0; i < names.len && i < MOST_TRIED; i++) {
		if (document_read(&doc, w, names.at[i], false) < 0)
			continue;
		if (document_next(doc))
			return doc;
		if (!empty && !doc->outline.tasks.len && doc->outline.sections[PART_TASKS].found)
			empty = doc;
	}
	return empty;
}
