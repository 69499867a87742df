/* Which commands are side effects, what they aim at, and what may change that. */
#include "lines.h"

static const struct row git_and_gh[] = {
	{ "git -c a=b --no-pager -P push -fu origin HEAD", "git-push" },
	{ "git push -o -n", "git-push" },
	{ "git push --dry-run --no-dry-run", "git-push" },
	{ "git subtree -P site push origin pages", "git-push" },
	{ "git push -fn", "" },
	{ "git push --dry", "" },
	{ "git push -h", "" },
	{ "git help push", "" },
	{ "git --help push", "" },
	{ "git stash push -m push", "" },
	{ "git remote set-url --push origin url", "" },
	{ "git subtree pull -P site origin pages", "" },
	{ "gh pr new -t --help -b text", "gh-pr-create" },
	{ "gh pr create --dry-run", "" },
	{ "gh pr create --web", "" },
	{ "gh --repo a/b pr merge 1 -sd", "gh-pr-merge" },
	{ "gh pr merge 1 --disable-auto", "gh-write" },
	{ "gh help pr merge", "" },
	{ "gh release upload v1 a.tgz --clobber", "gh-release" },
	{ "gh release delete v1 -y", "gh-release" },
	{ "gh release list", "" },
	{ "gh pr review 3 --approve", "gh-write" },
	{ "gh pr close 3 -c done", "gh-write" },
	{ "gh pr ready", "gh-write" },
	{ "gh issue reopen 3", "gh-write" },
	{ "gh issue develop 3", "gh-write" },
	{ "gh issue develop --list 3", "" },
	{ "gh issue list --label create", "" },
	{ "gh run rerun 9 --failed", "gh-write" },
	{ "gh run watch 9", "" },
	{ "gh workflow view run", "" },
	{ "gh repo fork a/b", "gh-write" },
	{ "gh repo deploy-key add key.pub", "gh-write" },
	{ "gh repo clone a/b", "" },
	{ "gh secret set NAME < file", "gh-write" },
	{ "gh label clone a/b", "gh-write" },
	{ "gh gist clone 12ab", "" },
	{ "gh project item-archive 1 --id x", "gh-write" },
	{ "gh api -X put repos/a/b/topics --input t.json", "gh-api-write" },
	{ "gh api repos/a/b/issues --input -", "gh-api-write" },
	{ "gh api -X \"$method\" repos/a/b", "gh-api-write" },
	{ "gh api repos/a/b -H 'Accept: x' -q .id", "" },
	{ "gh api repos/a/b/issues --method get -f state=all", "" },
	{ "gh api graphql -F n=1 -f query='query($n: Int!) { a(n: $n) { id } }'", "" },
	{ "gh api graphql -f query=\"$(cat <<'EOF'\n{ viewer { login } }\nEOF\n)\"", "" },
	{ "gh api graphql --input - <<< '{\"query\": \"{ a }\"}'", "" },
	{ "gh api graphql -f query='mutation { addStar { id } }'", "gh-api-write" },
	{ "gh api graphql -f query=\"${QUERY}\"", "gh-api-write" },
	{ "gh api graphql -F query=@q.graphql", "gh-api-write" },
};

static const struct row packages[] = {
	{ "npm --registry https://r.example publish --tag next", "package-publish" },
	{ "npm publish --dry-run=false", "package-publish" },
	{ "npm publish --dry-run false", "package-publish" },
	{ "pnpm recursive publish", "package-publish" },
	{ "npm unpublish a@1.0.0", "package-publish" },
	{ "npm dist-tag add a@1.0.0 latest", "package-publish" },
	{ "npm dist-tag ls", "" },
	{ "npm run publish", "" },
	{ "npm_config_dry_run=true npm publish", "" },
	{ "pnpm --filter a publish", "package-publish" },
	{ "pnpm --filter publish install", "" },
	{ "yarn workspace a npm publish", "package-publish" },
	{ "yarn workspaces foreach -A npm publish", "package-publish" },
	{ "lerna publish from-git", "package-publish" },
	{ "npx semantic-release", "package-publish" },
	{ "npx semantic-release -d", "" },
	{ "deno publish --dry-run", "" },
	{ "cargo publish --token t", "package-publish" },
	{ "cargo publish -n", "" },
	{ "cargo yank --version 1.0.0", "package-publish" },
	{ "cargo package", "" },
	{ "twine upload -r testpypi dist/*", "package-publish" },
	{ "twine check dist/*", "" },
	{ "uv publish --dry-run", "" },
	{ "poetry publish --build", "package-publish" },
	{ "gem push a-1.0.gem", "package-publish" },
	{ "gem build a.gemspec", "" },
	{ "docker --context ci image push a/b", "package-publish" },
	{ "docker compose --profile ci push", "package-publish" },
	{ "docker buildx build --platform linux/arm64 --push .", "package-publish" },
	{ "docker build -o type=registry .", "package-publish" },
	{ "docker buildx build --cache-to type=registry,ref=a/b .", "" },
	{ "docker build -t push .", "" },
	{ "docker run img push", "" },
	{ "dotnet nuget push a.nupkg", "package-publish" },
	{ "dotnet publish", "" },
	{ "mvn -B clean site deploy", "package-publish" },
	{ "./gradlew clean :lib:publishToSonatype", "package-publish" },
	{ "./gradlew publishToMavenLocal", "" },
	{ "dart pub publish -n", "" },
};

static const struct row requests[] = {
	{ "curl -sX POST https://a.example", "http-write" },
	{ "curl -sSfXDELETE https://a.example/1", "http-write" },
	{ "curl https://a.example -da=1", "http-write" },
	{ "curl --data-urlencode a=1 --url https://a.example", "http-write" },
	{ "curl -d a=1 \"$url\"", "http-write" },
	{ "curl -G -X POST -d a=1 https://a.example", "http-write" },
	{ "curl -d a=1 localhost/a https://a.example", "http-write" },
	{ "curl -d a=1 http://localhost@a.example/", "http-write" },
	{ "curl -d a=1 http://127.0.0.1.a.example/", "http-write" },
	{ "curl -d a=1 'a.example/?to=http://localhost'", "http-write" },
	{ "curl -d '{\"query\":\"mutation { a }\"}' https://a.example/graphql", "http-write" },
	{ "curl -d \"{\\\"query\\\": \\\"$q\\\"}\" https://a.example/graphql", "http-write" },
	{ "curl -d '{\"query\":\"{ a }\"}' https://a.example/graphql", "" },
	{ "curl -sGd q=1 https://a.example", "" },
	{ "curl -H '-X POST' -o -d https://a.example", "" },
	{ "curl -I -X HEAD https://a.example", "" },
	{ "curl -X POST \"localhost:$PORT/a\" -H 'A: b' --stderr log", "" },
	{ "curl -X PUT 'http://user:word@[::1]:80/a'", "" },
	{ "curl -F a=@b http://app.localhost/", "" },
	{ "curl --json {} HTTP://0.0.0.0:8000", "" },
	{ "wget -qO- --method=DELETE https://a.example/1", "http-write" },
	{ "wget --post-file a https://a.example", "http-write" },
	{ "wget -d -T 5 https://a.example", "" },
	{ "wget --post-data a=1 http://127.0.0.1/", "" },
	{ "http PUT a.example/1", "http-write" },
	{ "http a.example n:=1", "http-write" },
	{ "http -f a.example file@a.zip", "http-write" },
	{ "http a.example q==1 Cookie:a=b", "" },
	{ "http POST :8000/a b=1", "" },
};

/* Its directory and target, with ' for ". */
static const char *target_of(scope *s, const char *given)
{
	struct line line = line_under(s, NULL, given);
	char *text = NULL;

	EACH(step, line.steps)
		EACH(action, (*step)->actions)
			text = str_fmt(s, "%s %s", str_or(action->dir, "unknown"),
			               action->unresolved ? "unresolved" : js_dump(s, action->stated));
	for (char *c = text; c && (c = strchr(c, '"'));)
		*c = '\'';
	return text;
}

static const struct row targets[] = {
	{ "git push", ". {'remote':null,'refspecs':[],'delete':false,'force':false}" },
	{ "git push -o ci.skip origin main",
	  ". {'remote':'origin','refspecs':['main'],'delete':false,'force':false}" },
	{ "cd a; git -C b push -fd o x", "a/b {'remote':'o','refspecs':['x'],'delete':true,'force':true}" },
	{ "git push o tag v1", ". {'remote':'o','refspecs':['refs/tags/v1'],'delete':false,'force':false}" },
	{ "git up x", ". {'remote':'origin','refspecs':['x'],'delete':false,'force':false}" },
	{ "git --git-dir=a/.git push --tags",
	  "a {'remote':null,'refspecs':[],'delete':false,'force':false,'tags':true,'unusual':true}" },
	{ "git -c core.pager=x -c push.default=current push",
	  ". {'remote':null,'refspecs':[],'delete':false,'force':false,'config':['push.default=current']}" },
	{ "git push origin \"$branch\"", ". unresolved" },
	{ "export GIT_DIR=/srv/a.git; git push", ". unresolved" },
	{ "xargs git push", ". unresolved" },
	{ "gh pr create -t 7 -H topic -b \"$body\"", ". {'head':'topic'}" },
	{ "gh pr merge -t msg 7 --auto -Ra/b", ". {'pr':'7','auto':true,'repo':'a/b'}" },
	{ "GH_REPO=a/b gh pr merge", ". {'pr':null,'repo':'a/b'}" },
	{ "gh pr merge \"$n\"", ". unresolved" },
	{ "gh release create --title Big v1 'a.zip#App'",
	  ". {'operation':'create','tag':'v1','assets':['a.zip']}" },
	{ "gh api -XPATCH repos/a/b", ". {'method':'PATCH','endpoint':'repos/a/b'}" },
	{ "npm -w a publish", ". {'tool':'npm','manifest':'package.json','workspaces':['a']}" },
	{ "pnpm -C a -r publish", "a {'tool':'pnpm','manifest':'package.json','workspaces':['*']}" },
	{ "cargo publish --manifest-path a/Cargo.toml", "a {'tool':'cargo','manifest':'Cargo.toml'}" },
	{ "twine upload -r test a.whl",
	  ". {'tool':'twine','manifest':'pyproject.toml','files':['a.whl'],'index':'test'}" },
	{ "docker push \"$image\"", ". unresolved" },
	{ "docker build -t \"$image\" --push .", ". unresolved" },
	{ "gh issue close \"$n\"", ". {}" },
	{ "curl -T a https://me:word@a.example/", ". {'method':'PUT','url':'https://***@a.example/'}" },
};

static const char custom_policy[] = "{'actions': {'custom': ["
                                    "{'kind': 'deploy', 'argv': [['./deploy.sh'], ['fly', '*', 'deploy']]},"
                                    "{'kind': 'ticket', 'tools': ['create_issue', 'mcp__jira__*', "
                                    "'mcp__my-desk__open-case']}]}}";

static const char *custom_kinds(scope *s, const char *given)
{
	return line_summary(s, line_under(s, custom_policy, given));
}

static const struct row custom[] = {
	{ "./deploy.sh prod", "deploy" },
	{ "sudo bash -x scripts/deploy.sh", "deploy" },
	{ "source \"$root/deploy.sh\"", "deploy" },
	{ "sh -c ./deploy.sh", "deploy opaque" },
	{ "fly -v deploy", "deploy" },
	{ "fly $args", "deploy" },
	{ "fly -v status", "" },
	{ "cat deploy.sh", "" },
	{ "bash -n deploy.sh", "" },
};

static const char *tool_kinds(scope *s, const char *given)
{
	const char *json = with_double_quotes(s, custom_policy);
	struct policy *policy;

	if (policy_parse(&policy, s, json, strlen(json)) < 0)
		return s->message;
	return line_summary(s, line_of_tool(s, policy, given, "{}", NULL, NULL));
}

static const struct row tools[] = {
	{ "create_issue", "ticket" },
	{ "mcp__github__create_issue", "ticket" },
	{ "mcp__jira__edit", "ticket" },
	{ "mcp__github__recreate_issue", "" },
	{ "mcp__desk__bulk_create_issue", "tool-write" },
	{ "mcp__jira_cloud__get", "" },
	{ "mcp_git_hub_create_issue", "ticket" },
	{ "mcp_github_recreate_issue", "" },
	{ "mcp_jira-get-page", "ticket" },
	{ "MCP:create_issue", "ticket" },
	{ "mcp__my_desk__open_case", "ticket" },
};

static const char *changes_of(scope *s, const char *given)
{
	static const char *const names[] = { "refs",    "branch", "commit",   "tags",
		                             "version", "pulls",  "worktree", "unseen" };
	struct line line = line_under(s, NULL, given);
	strs found = { 0 };

	EACH(step, line.steps)
		for (size_t bit = 0; bit < COUNT(names); bit++)
			if ((*step)->changes >> bit & 1)
				strs_add_once(s, &found, names[bit]);
	return strs_join(s, &found, " ");
}

static const struct row mutations[] = {
	{ "git -C a commit -m x", "refs commit" },
	{ "git switch -c topic", "refs branch version" },
	{ "git tag -a v1 -m one", "refs tags" },
	{ "git branch -d topic", "refs" },
	{ "git branch -m topic", "refs branch" },
	{ "git worktree add ../a", "refs worktree" },
	{ "npm version patch", "refs commit tags version" },
	{ "sed -i s/1/2/ package.json", "version" },
	{ "gh pr create --fill", "pulls" },
	{ "./release.sh", "unseen" },
	{ "git tag -l 'v*'; git branch; git add -A; git status; npm test", "" },
};

int main(void)
{
	return RUN_ROWS(git_and_gh, summary) + RUN_ROWS(packages, summary) + RUN_ROWS(requests, summary) +
	               RUN_ROWS(targets, target_of) + RUN_ROWS(custom, custom_kinds) +
	               RUN_ROWS(tools, tool_kinds) + RUN_ROWS(mutations, changes_of) >
	       0;
}
