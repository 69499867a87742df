/* The commands that are side effects without any policy. A new tool costs one row. */
#include "rules/targets.h"
#include "rules/tools.h"

#define GH(valued) "-R --repo " valued, NULL, "-h"
#define GH_TEXT "-t --title -b --body -F --body-file "
#define GH_THINGS "label|gist|secret|variable|cache|ssh-key|gpg-key"
#define CURL                                                                                                 \
	"-X --request -d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form "    \
	"--form-string -T --upload-file -H --header -o --output -u --user -A --user-agent -b --cookie -c "   \
	"--cookie-jar -D --dump-header -e --referer -m --max-time --connect-timeout -w --write-out -x "      \
	"--proxy -K --config -E --cert --key --cacert --capath -r --range -C --retry --retry-delay "         \
	"--retry-max-time --url --resolve --connect-to --oauth2-bearer --limit-rate --max-redirs "           \
	"--unix-socket --output-dir --proto --noproxy --interface --aws-sigv4 --url-query -U -y -Y -z "      \
	"-Q -P -t --stderr --trace --trace-ascii --netrc-file --max-filesize --keepalive-time --pass "       \
	"--proxy-user --proxy-header --request-target --speed-limit --speed-time --tls-max --ciphers "       \
	"--cert-type --key-type --continue-at --expect100-timeout --variable"
#define WGET                                                                                                 \
	"--method --post-data --post-file --body-data --body-file --header -O --output-document -o -a -T "   \
	"--timeout -t --tries -w --wait -P --directory-prefix -U --user-agent --user --password -i -e -l "   \
	"-A -R"

static const struct {
	struct command_spec spec;
	const char *kind;
	target_fn *target; /* Without one, the action is known by its words. */
} rows[] = {
	{ { "git", "push", "-o --push-option --repo --receive-pack --exec", NULL, "-n --dry-run --dry -h" },
	  "git-push",
	  target_push },
	{ { "git", "subtree push", "-P --prefix -m", NULL, "-h" }, "git-push" },
	{ { "git", "send-pack", NULL, NULL, "-n --dry-run -h" }, "git-push" },

	{ { "gh", "pr create|new",
	    "-R --repo " GH_TEXT
	    "-B --base -H --head -a --assignee -l --label -m --milestone -p --project -r --reviewer "
	    "-T --template --recover",
	    NULL, "-h --dry-run -w --web" },
	  "gh-pr-create",
	  target_pr_create },
	{ { "gh", "pr merge", GH(GH_TEXT "--subject -A --author-email --match-head-commit") },
	  "gh-pr-merge",
	  target_pr_merge },
	{ { "gh", "release create|new|delete|edit|upload|delete-asset",
	    GH("-t --title -n --notes -F --notes-file --target --tag --discussion-category "
	       "--notes-start-tag") },
	  "gh-release",
	  target_release },
	{ { "gh", "api",
	    "-X --method -f --raw-field -F --field --input -H --header -q --jq -t --template -p --preview "
	    "--hostname --cache",
	    NULL, "-h" },
	  "gh-api-write",
	  target_gh_api },
	{ { "gh", "pr comment|edit|close|reopen|ready|review|lock|unlock|update-branch|revert",
	    GH(GH_TEXT "--comment") },
	  "gh-write" },
	{ { "gh", "issue create|new|comment|edit|close|reopen|delete|transfer|pin|unpin|lock|unlock",
	    GH(GH_TEXT "-c --comment") },
	  "gh-write" },
	{ { "gh", "issue develop", "-R --repo -b -n", NULL, "-h -l --list" }, "gh-write" },
	{ { "gh", "workflow run|enable|disable", GH("-f -F -r") }, "gh-write" },
	{ { "gh", "run rerun|cancel|delete", GH("-j") }, "gh-write" },
	{ { "gh", "repo create|new|delete|edit|fork|rename|archive|unarchive|sync", "-R --repo -d -h" },
	  "gh-write" },
	{ { "gh", "repo deploy-key|autolink add|create|delete", GH("-t") }, "gh-write" },
	{ { "gh", "label clone", GH("") }, "gh-write" },
	{ { "gh", GH_THINGS " create|new|edit|delete|remove|set|add|rename", GH("-b --body -d") },
	  "gh-write" },
	{ { "gh", "project create|edit|close|delete|copy|link|unlink", GH("") }, "gh-write" },
	{ { "gh", "project item-add|item-create|item-edit|item-delete|item-archive", GH("") }, "gh-write" },
	{ { "gh", "project field-create|field-delete|mark-template", GH("") }, "gh-write" },

	{ { "npm", "publish|pub|publ|publi|publis", NPM, "--dry-run -h -v --version" },
	  "package-publish",
	  target_npm },
	{ { "pnpm", "publish", PNPM, "--dry-run -h" }, "package-publish", target_npm },
	{ { "yarn", "publish", YARN, "--dry-run -h" }, "package-publish", target_npm },
	{ { "yarn", "npm publish", YARN, "--dry-run -n -h" }, "package-publish", target_npm },
	{ { "bun", "publish", BUN, "--dry-run -h" }, "package-publish", target_npm },
	{ { "yarn", "workspace|workspaces * publish", YARN, "--dry-run -h" }, "package-publish" },
	{ { "yarn", "workspace|workspaces * npm publish", YARN, "--dry-run -h" }, "package-publish" },
	{ { "pnpm", "recursive|multi|m publish", PNPM, "--dry-run -h" }, "package-publish" },
	{ { "npm pnpm", "unpublish|deprecate", NPM, "--dry-run -h" }, "package-publish" },
	{ { "npm pnpm", "dist-tag|dist-tags add|rm", NPM, "-h" }, "package-publish" },
	{ { "lerna changeset deno jsr vsce hatch flit pdm maturin", "publish", NULL, NULL, "--dry-run -h" },
	  "package-publish" },
	{ { "cargo", "publish", CARGO, "--dry-run -n -h" }, "package-publish", target_cargo },
	{ { "cargo gem", "yank", CARGO, "-h" }, "package-publish" },
	{ { "twine", "upload",
	    "-r --repository --repository-url -u --username -p --password -c --config-file", NULL, "-h" },
	  "package-publish",
	  target_python },
	{ { "uv", "publish", UV, "--dry-run -h" }, "package-publish", target_python },
	{ { "poetry", "publish", POETRY, "--dry-run -h" }, "package-publish", target_python },
	{ { "gem", "push", "-k --key --host --otp", NULL, "-h" }, "package-publish", target_gem },
	{ { "docker docker-compose podman buildah helm nuget", "push", DOCKER, "-h" }, "package-publish" },
	{ { "docker podman", "image|manifest|compose push", DOCKER, "--dry-run -h" }, "package-publish" },
	{ { "docker", "build|buildx|builder|compose", DOCKER, "-h --print --dry-run" },
	  "package-publish",
	  target_image_build },
	{ { "dotnet", "nuget push" }, "package-publish" },
	{ { "pod", "trunk push" }, "package-publish" },
	{ { "dart flutter", "pub publish", NULL, NULL, "-n --dry-run -h" }, "package-publish" },
	{ { "mix", "hex.publish", NULL, NULL, "--dry-run" }, "package-publish" },
	{ { "semantic-release", NULL, NULL, NULL, "-d --dry-run --noop -h -v --version" },
	  "package-publish" },
	{ { "mvn mvnw", NULL, MAVEN, "-h", true }, "package-publish", target_goals },
	{ { "gradle gradlew", NULL, GRADLE, "-m --dry-run -h --task", true },
	  "package-publish",
	  target_goals },

	{ { "curl", NULL, CURL, NULL, "-h -V --version" }, "http-write", target_curl },
	{ { "wget", NULL, WGET, NULL, "-h -V --version" }, "http-write", target_wget },
	{ { "http https xh", NULL, "-a --auth -A -o --output", NULL, "--offline" },
	  "http-write",
	  target_httpie },
};

void match_actions(scope *s, struct step *step)
{
	bool unsure = false;
	struct args args;

	EACH_ROW(row, rows) {
		if (!args_match(&args, s, &row->spec, step->program, step->words, ARGS_ALL)) {
			unsure |= args.unsure;
			continue;
		}
		struct action action = { row->kind, args_dir(s, &args, &row->spec, step->place.dir),
			                 js_object(s, ""), .words = words_texts(s, step->words) };

		action.words.at[0] = step->program;
		if (args_is_noop(&args, &row->spec) || (row->target && !row->target(s, &action, step, &args)))
			return;
		if (!json_object_size(action.target) && !str_among(action.kind, MINOR_ACTIONS))
			EACH(operand, args.operands)
				if (operand->dynamic)
					action.unresolved =
					        "one of its words comes from a variable or a substitution";
		PUSH(s, step->actions, action);
		return;
	}
	if (unsure)
		step->opaque = str_fmt(s, "the subcommand of `%s` comes from a variable or a substitution",
		                       step->program);
}
