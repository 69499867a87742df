#include "git/at_risk.h"

#include "base/file.h"
#include "base/path.h"
#include "git/object.h"

#include <fcntl.h>
#include <sys/mman.h>

static const char *after_words(const char *text, int count)
{
	while (count-- && strchr(text, ' '))
		text = strchr(text, ' ') + 1;
	return text;
}

/* "1 XY SUB MODE_HEAD MODE_INDEX MODE_DISK ID_HEAD ID_INDEX PATH", as git-status(1) describes it. */
static void add_tracked(uncommitted_files *out, scope *s, const char *row, unsigned takes)
{
	const char *mode = after_words(row, 4), *id = after_words(row, 7);
	bool staged = (takes & TAKES_STAGED) && !strchr(".D", row[2]);

	if (row[5] == 'N' && (staged || row[3] != '.' || row[2] == 'D'))
		PUSH(s, *out,
		     (struct uncommitted){ after_words(row, 8),
		                           staged ? str_fmt(s, "%.6s %.*s", mode, (int)strcspn(id, " "), id)
		                                  : NULL });
}

static int ask_about(strs *out, scope *s, const char *dir, const char *const *args, const strs *pathspecs)
{
	strs all = { 0 };

	strs_add_all(s, &all, args);
	strs_add_all(s, &all, pathspecs->at);

	struct child git = { all.at, dir };

	TRY(git_must(s, &git));
	*out = strs_fields(s, &git.out);
	return 0;
}

int uncommitted_list(uncommitted_files *out, scope *s, const struct repo *repo, const char *dir,
                     unsigned takes, const strs *pathspecs, const char *revision)
{
	strs rows = { 0 };

	*out = (uncommitted_files){ 0 };
	/* This spares git a look at every tracked file. */
	if (!(takes & (TAKES_EDITS | TAKES_IGNORED))) {
		TRY(ask_about(&rows, s, dir,
		              LIST("ls-files", "-oz", "--exclude-standard", "--full-name", "--"), pathspecs));
	} else {
		strs status;

		TRY(ask_about(&status, s, dir,
		              LIST("-c", "core.preloadIndex=false", "status", "--porcelain=v2", "-z",
		                   "--no-renames", "--ignore-submodules=all",
		                   takes & (TAKES_UNTRACKED | TAKES_IGNORED) ? "-uall" : "-uno",
		                   takes & TAKES_IGNORED ? "--ignored=matching" : "--ignored=no", "--"),
		              pathspecs));
		EACH(row, status) {
			if (**row == '1' && (takes & TAKES_EDITS))
				add_tracked(out, s, *row, takes);
			else if (**row == 'u' && (takes & TAKES_EDITS))
				PUSH(s, rows, after_words(*row, 10));
			else if (**row == '!' || (**row == '?' && (takes & TAKES_UNTRACKED)))
				PUSH(s, *out, (struct uncommitted){ *row + 2, .ignored = **row == '!' });
		}
	}
	/* If this fails, the word was no revision. */
	if (revision && *revision != '-' && !str_eq(revision, "HEAD") &&
	    !path_exists(path_join(s, repo->root, revision))) {
		strs in_the_way = { 0 };

		ask_about(&in_the_way, s, dir,
		          LIST("diff-index", "--cached", "-z", "--name-only", "--no-renames",
		               "--diff-filter=D", revision, "--"),
		          pathspecs);
		strs_add_all(s, &rows, in_the_way.at);
	}
	EACH(path, rows)
		PUSH(s, *out, (struct uncommitted){ *path });
	return 0;
}

size_t repo_oid_len(scope *s, const struct repo *repo)
{
	buf config;

	file_read(&config, s, path_join(s, repo->common_dir, "config"), 1 << 20);
	return strcasestr(buf_text(&config), "objectformat = sha256") ? OID_SHA256 : OID_SHA1;
}

/* Searching the bytes for the id costs a fraction of reading the entries. */
bool index_holds_content(scope *s, const struct repo *repo, const char *path)
{
	struct store names_only = { NULL, repo_oid_len(s, repo) };
	unsigned char oid[OID_SHA256] = { 0 };
	struct stat st;
	bool has_cr;
	file *f;

	if (object_put_path(oid, &has_cr, s, &names_only, path, false) < 0 ||
	    file_open(&f, s, path_join(s, repo->git_dir, "index"), O_RDONLY) < 0 || fstat(f->fd, &st) < 0)
		return false;
	void *bytes = mmap(NULL, (size_t)st.st_size, PROT_READ, MAP_PRIVATE, f->fd, 0);

	scope_release(s, f);
	if (bytes == MAP_FAILED)
		return false;
	bool held = memmem(bytes, (size_t)st.st_size, oid, names_only.oid_len);

	munmap(bytes, (size_t)st.st_size);
	return held;
}
