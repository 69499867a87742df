/* Finding, choosing, reading and saving task documents. */
#include "base/clock.h"
#include "base/platform.h"
#include "base/text.h"
#include "workflow/tasks/tasks.h"

#include <stdlib.h>
#include <strings.h>

enum { LARGEST_DOCUMENT = 4 << 20, MOST_TRIED = 20 };

int document_read(struct document *doc, work *w)
{
	scope *s = w->s;
	buf text = { 0 };
	int code = file_read(&text, s, path_join(s, w->root, doc->path), LARGEST_DOCUMENT);

	if (code == BW_ELIMIT)
		return fail(s, code, "%s is larger than the limit of 4 MiB; split it", doc->path);
	/* A change gets its tasks last. */
	TRY(code == BW_ENOTFOUND && doc->of_change ? 0 : code);
	if (memchr(buf_text(&text), 0, text.len))
		return fail(s, BW_EINVAL, "%s holds NUL bytes, as UTF-16 does; save it as UTF-8", doc->path);
	outline_read(&doc->outline, s, buf_text(&text), text.len, doc->of_change);
	scope_release(s, text.at);
	if (doc->outline.too_many)
		return fail(s, BW_ELIMIT, "%s has more than the limit of 250,000 tasks; split it", doc->path);
	return 0;
}

int document_save(work *w, const struct document *doc)
{
	if (doc->outline.md.len > LARGEST_DOCUMENT || doc->outline.too_many)
		return fail(w->s, BW_ELIMIT,
		            "%s would grow past the limit of 4 MiB or 250,000 tasks; split it", doc->path);
	return work_write(w->s, path_join(w->s, w->root, doc->path), doc->outline.md.bytes,
	                  FILE_SYNC | FILE_SHARED);
}

static int newest_first(const void *left, const void *right)
{
	const struct document *a = left, *b = right;

	return a->changed == b->changed ? strcmp(a->path, b->path) : a->changed < b->changed ? 1 : -1;
}

static void add_folder(documents *found, work *w, bool of_change)
{
	scope *s = w->s;
	const char *folder = of_change ? CHANGES_DIR : TASKS_DIR;
	strs names = dir_list(s, path_join(s, w->root, folder));
	struct stat st;

	EACH_OF(name, names) {
		const char *path = path_join(s, folder, name);

		if (*name == '.' || stat(path_join(s, w->root, path), &st) < 0 ||
		    (of_change ? !S_ISDIR(st.st_mode) || str_eq(name, "archive")
		               : !S_ISREG(st.st_mode) || !str_ends(name, ".md")))
			continue;
		if (of_change)
			stat(path_join(s, w->root, path = path_join(s, path, "tasks.md")), &st);
		PUSH(s, *found,
		     (struct document){ of_change ? name : str_part(s, name, strlen(name) - strlen(".md")),
		                        path, of_change,
		                        st.st_mtime * INT64_C(1000000000) + PLATFORM_MTIME(&st).tv_nsec });
	}
}

documents documents_list(work *w)
{
	documents found = { 0 };

	add_folder(&found, w, false);
	add_folder(&found, w, true);
	if (found.len)
		qsort(found.at, found.len, sizeof(*found.at), newest_first);
	return found;
}

/* A path before a name, a task document before a change, and the exact spelling before another. */
static int likeness(scope *s, const struct document *doc, const char *name)
{
	const char *bare = str_ends(name, ".md") ? str_part(s, name, strlen(name) - strlen(".md")) : name;

	if (str_eq(doc->path, name) ||
	    str_eq(doc->path, str_fmt(s, "%s%s", name, doc->of_change ? "/tasks.md" : ".md")))
		return 5;
	return strcasecmp(doc->name, bare) != 0 ? 0 : 1 + 2 * !doc->of_change + str_eq(doc->name, bare);
}

struct document *document_named(work *w, const char *name)
{
	documents all = documents_list(w);
	struct document *found = NULL;

	EACH(doc, all)
		if (likeness(w->s, doc, name) > (found ? likeness(w->s, found, name) : 0))
			found = doc;
	return found;
}

int document_open(struct document **out, work *w, const char *name)
{
	scope *s = w->s;
	documents all = documents_list(w);
	strs names = { 0 };

	*out = name ? document_named(w, name) : all.len == 1 ? all.at : document_active(w);
	if (*out)
		return (*out)->outline.memory ? 0 : document_read(*out, w);
	EACH(doc, all)
		PUSH(s, names, doc->name);
	if (!name && names.len)
		return fail(s, BW_ENOTFOUND, "no task document is open, so name one: %s",
		            text_some(s, &names));
	return fail(s, BW_ENOTFOUND, "there is no task document%s%s",
	            name ? str_fmt(s, " \"%s\"", text_brief(s, name, 80)) : "",
	            names.len ? text_suggest(s, name, &names) : "; `bw task new NAME --goal TEXT` makes one");
}

static const char *choice_path(work *w)
{
	return str_fmt(w->s, "%s/active/%s.task", w->state, bw_repo_worktree(w->repo));
}

int document_choose(work *w, const struct document *doc)
{
	return work_write(w->s, choice_path(w), doc ? doc->path : "", 0);
}

/* A change is open until it is archived. */
static bool is_open(const struct document *doc)
{
	return document_next(doc) || doc->of_change ||
	       (!doc->outline.tasks.len && doc->outline.sections[PART_TASKS].found);
}

struct document *document_active(work *w)
{
	documents all = documents_list(w);
	const char *chosen = file_read_line(w->s, choice_path(w));
	struct document *waiting = NULL;

	EACH(doc, all)
		if (str_eq(doc->path, chosen) && document_read(doc, w) == 0 && is_open(doc))
			return doc;
	for (struct document *doc = all.at; all.len && doc < all.at + all.len && doc < all.at + MOST_TRIED;
	     doc++) {
		if (document_read(doc, w) < 0)
			continue;
		if (document_next(doc))
			return doc;
		if (!waiting && is_open(doc))
			waiting = doc;
		else
			scope_release(w->s, doc->outline.memory);
	}
	return waiting;
}

strs document_paths(work *w, const struct document *doc, enum part part)
{
	strs paths = { 0 };

	for (size_t i = 0; doc && i < doc->outline.sections[part].paths.len; i++) {
		const struct stated_path *each = &doc->outline.sections[part].paths.at[i];

		if (!each->doubtful ||
		    path_exists(
		            path_join(w->s, w->root, str_part(w->s, each->path, strcspn(each->path, "/")))))
			strs_add_once(w->s, &paths, str_copy(w->s, each->path));
	}
	return paths;
}
