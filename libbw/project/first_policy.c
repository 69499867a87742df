/* The text that `bw init` writes, laid out for a person to edit. */
#include "git/repo.h"
#include "project/detect.h"

static const char *list_lines(scope *s, const strs *items)
{
	return items->len ? str_fmt(s, "\n      %s\n    ", strs_join(s, items, ",\n      ")) : "";
}

strs project_main_branches(scope *s, const struct repo *repo)
{
	strs branches = strs_split(s, "main master", " ");
	const char *own = str_after(git_ask(s, repo->root, LIST("symbolic-ref", "refs/remotes/origin/HEAD")),
	                            "refs/remotes/origin/");

	/* Only a clone knows origin's default. Elsewhere, one of another name is likely to be checked out. */
	if (!own && !*str_or(git_ask(s, repo->root, LIST("branch", "--list", "main", "master")), ""))
		own = repo_head(s, repo).branch;
	if (own)
		strs_add_once(s, &branches, own);
	return branches;
}

static const char *quoted(scope *s, const char *text)
{
	return js_dump(s, js_text(s, text));
}

/* No case denies: where a push's branch is not known, the strictest case decides. */
const char *project_first_policy(scope *s, const json_t *checks, const strs *ignore, const strs *branches)
{
	strs kinds = { 0 }, paths = { 0 }, names = { 0 };
	bool tests = false;

	EACH_JSON(check, checks) {
		tests |= js_says(check, "kind", "test");
		PUSH(s, kinds,
		     str_fmt(s, "{ \"kind\": %s, \"run\": %s, \"whole\": true }",
		             js_dump(s, js_get(check, "kind")), js_dump(s, js_get(check, "run"))));
	}
	EACH(path, *ignore)
		PUSH(s, paths, quoted(s, *path));
	EACH(branch, *branches)
		PUSH(s, names, quoted(s, *branch));
	return str_fmt(s,
	               "{\n"
	               "  \"version\": 1,\n"
	               "  \"completion\": {\n"
	               "    \"require\": [%s]\n"
	               "  },\n"
	               "  \"evidence\": {\n"
	               "    \"kinds\": [%s],\n"
	               "    \"ignore\": [%s]\n"
	               "  },\n"
	               "  \"actions\": {\n"
	               "    \"default\": \"ask\",\n"
	               "    \"rules\": {\n"
	               "      \"git-push\": [\n"
	               "        { \"when\": { \"branch\": [%s] }, \"decision\": \"ask\" },\n"
	               "        { \"when\": { \"force\": true }, \"decision\": \"ask\" },\n"
	               "        { \"when\": { \"delete\": true }, \"decision\": \"ask\" },\n"
	               "        { \"when\": { \"tags\": true }, \"decision\": \"ask\" },\n"
	               "        { \"when\": { \"noVerify\": true }, \"decision\": \"ask\" },\n"
	               "        { \"when\": { \"remote\": \"origin\" }, \"decision\": \"allow\" },\n"
	               "        \"ask\"\n"
	               "      ],\n"
	               "      \"deploy\": \"ask\",\n"
	               "      \"db-migrate\": \"ask\",\n"
	               "      \"remote-write\": \"ask\",\n"
	               "      \"tool-write\": \"ask\"\n"
	               "    }\n"
	               "  },\n"
	               "  \"opaque\": \"ask\"\n"
	               "}\n",
	               tests ? "\"test\"" : "", list_lines(s, &kinds), list_lines(s, &paths),
	               strs_join(s, &names, ", "));
}
