/* Which files a command writes. */
#include "base/path.h"
#include "lines.h"

/* Each path from where the line starts. A - marks one that is removed, and "more" any that are not named. */
static const char *written_by(scope *s, const char *given)
{
	struct line line = line_under(s, NULL, given);
	strs paths = { 0 };

	EACH(step, line.steps) {
		EACH(file, (*step)->writes)
			PUSH(s, paths,
			     str_fmt(s, "%s%s", file->removes ? "-" : "",
			             path_clean(s, path_join(s, str_or(file->dir, "unknown"),
			                                     file->path.text))));
		if ((*step)->may_write)
			strs_add_once(s, &paths, "more");
	}
	return strs_join(s, &paths, " ");
}

static const struct row writers[] = {
	{ "echo >a 2>>b &>c >&d >|e <>f 2>&1 <g", "a b c d e f" },
	{ "cd a && { echo; } >b", "a/b" },
	{ "git -C a log >b", "b" },
	{ "cat >a <<EOF\nrm b\nEOF", "a" },
	{ "rm -rf -- a -b", "-a --b" },
	{ "sudo tee -a a b", "a b" },
	{ "touch -r model a", "a" },
	{ "mkdir -pm 700 a", "a" },
	{ "truncate -s 0 a", "a" },
	{ "cp -r a/b c", "c c/b" },
	{ "cp -t c a b", "c c/a c/b" },
	{ "mv a b", "b b/a -a" },
	{ "ln -sf /dev/null a", "a a/null" },
	{ "sed -i s/x/y/ a b", "a b" },
	{ "sed -Ei.bak -e s/x/y/ a", "a" },
	{ "sed --in-place=.bak s/x/y/ a", "a" },
	{ "perl -pi -e s/x/y/ a", "a more" },
	{ "yq -i .x=1 a", "a" },
	{ "gofmt -l -w a", "a" },
	{ "dd if=a of=b", "b" },
	{ "sort -o a b", "a" },
	{ "curl -sSo a https://a.example", "a" },
	{ "tar -xzf a.tgz -C b", "b more" },
	{ "find a -name x -delete", "a more" },
	{ "git rm -r a", "-a" },
	{ "git -C a mv b c", "a/c a/c/b -a/b" },
	{ "git restore --source HEAD~ a", "a more" },
	{ "sh -c 'rm a'", "more -a" },
	{ "git stash", "more" },
	{ "git rebase -x true main", "more" },
	{ "npm install", "more" },
	{ "scripts/test", "more" },
	{ "bash ls", "more" },
	{ "python test", "more" },
	{ "fd -x rm", "more" },
	{ "awk '{ print > \"a\" }' b", "more" },
};

static const struct row readers[] = {
	{ "ls -la; /bin/cat a | grep -c b | sort -u | head", "" },
	{ "sed -n 1p a; awk '{ print $1 }' a; yq .x a", "" },
	{ "find . -name x -exec grep -l y {} +", "" },
	{ "gofmt -l .; git diff-index HEAD", "" },
	{ "ls | xargs wc -l", "" },
	{ "git status && git add -A && git commit -m x && git push", "" },
	{ "git stash list; git restore --staged a; git rm --cached a", "" },
	{ "gh pr view 3; gh run list; docker ps", "" },
	{ "curl -s https://a.example | python3 -m json.tool", "" },
	{ "tar -tf a.tar; unzip -l a.zip; gzip -dc a.gz", "" },
	{ "source .venv/bin/activate", "" },
	{ "node -v; cargo --version; command -v rm", "" },
	{ "X=1; export Y=2; set -o pipefail; cd a", "" },
};

int main(void)
{
	return RUN_ROWS(writers, written_by) + RUN_ROWS(readers, written_by) > 0;
}
