/* The newer kinds, other forges, and hosts' tools: what is one, and how it is named. Nothing is run. */
#include "lines.h"

#define SILENT ""

static const struct row deploys[] = {
	{ "kubectl -n shop apply -f k8s/", "deploy" },
	{ "kubectl apply --dry-run=none -f k8s/", "deploy" },
	{ "kubectl --context prod rollout restart deploy/api", "deploy" },
	{ "kubectl rollout status deploy/api", SILENT },
	{ "kubectl create secret generic a --dry-run=client -o yaml", SILENT },
	{ "kubectl --context kind-dev delete ns shop", SILENT },
	{ "kubectl -s https://127.0.0.1:6443 apply -f a", SILENT },
	{ "kubectl $verb pods", SILENT },
	{ "helm upgrade --install shop ./chart", "deploy" },
	{ "helm upgrade --kube-context minikube shop ./chart", SILENT },
	{ "helm install shop ./chart --dry-run", SILENT },
	{ "helm repo add a https://a.example", SILENT },
	{ "terraform -chdir=infra apply -auto-approve", "deploy" },
	{ "tofu state rm a.b", "deploy" },
	{ "terraform plan -destroy", SILENT },
	{ "terraform apply -help", SILENT },
	{ "pulumi -s prod up --yes", "deploy" },
	{ "pulumi destroy --preview-only", SILENT },
	{ "pnpm cdk deploy --all", "deploy" },
	{ "npx cdk diff", SILENT },
	{ "sls deploy --stage prod", "deploy" },
	{ "ansible-playbook -i hosts site.yml", "deploy" },
	{ "ansible-playbook -i hosts site.yml --check", SILENT },
	{ "ansible-playbook -i localhost, site.yml", SILENT },
	{ "npx vercel@latest --prod", "deploy" },
	{ "vercel env add KEY", "deploy" },
	{ "vercel env pull", SILENT },
	{ "vercel --token t ls", SILENT },
	{ "netlify deploy --prod", "deploy" },
	{ "wrangler pages deploy dist", "deploy" },
	{ "wrangler deploy --dry-run", SILENT },
	{ "fly -a shop secrets set A=1", "deploy" },
	{ "fly secrets list", SILENT },
	{ "firebase deploy --only hosting", "deploy" },
	{ "aws --profile a ec2 terminate-instances --instance-ids i-1", "deploy" },
	{ "aws ec2 terminate-instances --dry-run", SILENT },
	{ "aws ec2 describe-instances", SILENT },
	{ "aws ec2 run-instances help", SILENT },
	{ "aws eks update-kubeconfig --name a", SILENT },
	{ "aws configure set region a", SILENT },
	{ "aws --endpoint-url http://localhost:4566 s3 mb s3://a", SILENT },
	{ "aws s3 cp a s3://b --acl public-read", "deploy" },
	{ "aws s3 mv s3://b/a .", "deploy" },
	{ "aws s3 sync s3://b \"$dir\" --exclude '*.log'", SILENT },
	{ "gcloud beta run deploy shop", "deploy" },
	{ "gcloud storage cp a gs://b", "deploy" },
	{ "gcloud run services describe update", SILENT },
	{ "gcloud deploy releases list", SILENT },
	{ "gcloud config set project a", SILENT },
	{ "az group delete -n shop", "deploy" },
	{ "az deployment group create --what-if", SILENT },
	{ "az account set -s a", SILENT },
};

static const struct row databases[] = {
	{ "npx prisma migrate deploy", "db-migrate" },
	{ "DATABASE_URL=postgres://a:b@localhost/a prisma migrate deploy", SILENT },
	{ "yarn prisma migrate reset --force", "db-migrate" },
	{ "prisma db push --force-reset", "db-migrate" },
	{ "prisma migrate dev --name a", SILENT },
	{ "DATABASE_URL=postgres://db.example/a prisma db push", "db-migrate" },
	{ "DATABASE_URL=$PROD_URL drizzle-kit push", "db-migrate" },
	{ "bin/rails db:migrate", SILENT },
	{ "export RAILS_ENV=production; bundle exec rake db:migrate", "db-migrate" },
	{ "rails db:drop db:create", "db-migrate" },
	{ "RAILS_ENV=test rails db:reset", SILENT },
	{ "python manage.py migrate", SILENT },
	{ "python manage.py migrate --settings=app.settings.production", "db-migrate" },
	{ "python3 manage.py flush", "db-migrate" },
	{ "php artisan migrate:fresh", "db-migrate" },
	{ "php artisan migrate:fresh --env=testing", SILENT },
	{ "supabase db push", "db-migrate" },
	{ "supabase db push --local", SILENT },
	{ "wrangler d1 migrations apply shop --remote", "db-migrate" },
	{ "flyway -url=jdbc:postgresql://localhost/a migrate", SILENT },
	{ "alembic upgrade head", SILENT },
};

static const struct row servers[] = {
	{ "scp -P 22 dist/app ops@a.example:/srv/", "remote-write" },
	{ "scp app \"$target\"", "remote-write" },
	{ "scp a.example:/var/log/a.log \"${dir:-.}\"", SILENT },
	{ "rsync -az dist/ \"${host}:/srv\" --exclude .git", "remote-write" },
	{ "rsync -azn dist/ a.example:/srv", SILENT },
	{ "rsync -a dist/ ./a:b", SILENT },
	{ "ssh -T git@a.example", SILENT },
	{ "ssh -N -L 80:localhost:80 a.example", SILENT },
	{ "ssh a -p 22 -t sudo reboot", "remote-write" },
	{ "ssh a ls -N", SILENT },
	{ "ssh a rm -V -N x", "remote-write" },
	{ "ssh a \"$command\"", "remote-write" },
	{ "ssh a ./unknown.sh", "remote-write" },
	{ "ssh a 'cd /srv && git pull'", "remote-write" },
	{ "ssh a 'cd /srv && git log -3; git branch -a; git remote -v'", SILENT },
	{ "ssh a git branch -D old", "remote-write" },
	{ "ssh a 'cat /etc/hosts 2>/dev/null | grep -c a; echo $(df -h) 2>&1'", SILENT },
	{ "ssh a 'echo a >> /etc/hosts'", "remote-write" },
	{ "ssh a 'echo $(rm a)'", "remote-write" },
	{ "ssh a sed -n 1p f", SILENT },
	{ "ssh a sed -i s/a/b/ f", "remote-write" },
	{ "ssh a 'find /srv -name a -exec ls {} +'", SILENT },
	{ "ssh a 'find /srv -delete'", "remote-write" },
	{ "ssh a kill 7", "remote-write" },
	{ "ssh a 'sudo systemctl --no-pager status a; journalctl -u a -n 5; sudo nginx -t'", SILENT },
	{ "ssh a sudo nginx -s reload", "remote-write" },
	{ "ssh a journalctl --vacuum-size=1G", "remote-write" },
	{ "ssh a 'docker compose -f a.yml logs api; docker volume ls'", SILENT },
	{ "ssh a 'docker volume rm db'", "remote-write" },
	{ "ssh a \"docker exec -u a db sh -c 'ls /; env'\"", SILENT },
	{ "ssh a \"docker exec db sh -c 'ls; rm a'\"", "remote-write" },
	{ "ssh a \"docker compose exec -T db psql -c 'SELECT count(*) FROM a'\"", SILENT },
	{ "ssh a \"psql -c 'select 1; DROP TABLE a'\"", "remote-write" },
	{ "ssh a curl -s localhost/health", SILENT },
	{ "ssh a curl -X POST localhost/reset", "remote-write" },
	{ "ssh a bash -s <<'EOF'\nset -e\nuptime\nEOF", SILENT },
	{ "ssh a <<EOF\nreboot\nEOF", "remote-write" },
	{ "ssh a 'bash -s' < setup.sh", "remote-write" },
	{ "ssh a ssh b uptime", SILENT },
	{ "ssh a ssh b reboot", "remote-write" },
};

static const struct row older_kinds[] = {
	{ "noglob git push", "git-push" },
	{ "jj git push -b main", "git-push" },
	{ "jj git push --dry-run", SILENT },
	{ "gt submit --stack", "git-push" },
	{ "gh repo create a --source . --push", "git-push" },
	{ "gh repo create a --private", "gh-write" },
	{ "gh discussion create -t a", "gh-write" },
	{ "gh skill publish", "gh-release" },
	{ "gh api -X PUT repos/a/b/pulls/7/merge", "gh-pr-merge" },
	{ "gh api repos/a/b/pulls/7/merge", SILENT },
	{ "gh api graphql -f query='mutation { mergePullRequest(input: {}) { a } }'", "gh-pr-merge" },
	{ "glab mr create --fill", "gh-pr-create" },
	{ "glab mr accept 7", "gh-pr-merge" },
	{ "glab mr note 7 -m a", "gh-write" },
	{ "glab mr view 7", SILENT },
	{ "glab api -X DELETE projects/1", "gh-api-write" },
	{ "glab release create v1", "gh-release" },
	{ "goreleaser --clean", "gh-release" },
	{ "goreleaser release --skip=sign,publish", SILENT },
	{ "goreleaser check", SILENT },
	{ "npx np", "package-publish" },
	{ "npx release-it --dry-run", SILENT },
	{ "cargo release patch", SILENT },
	{ "cargo release patch -x", "package-publish" },
	{ "npm stage publish", "package-publish" },
	{ "docker buildx build --output type=image,name=a,push=true .", "package-publish" },
	{ "yarn publish --dry-run", "package-publish" },
	{ "npm_config_dry_run=true yarn publish", "package-publish" },
	{ "changeset publish --dry-run", "package-publish" },
	{ "export NPM_CONFIG_DRY_RUN=true; npm publish", SILENT },
	{ "NPM_CONFIG_DRY_RUN=true npm publish --dry-run=false", "package-publish" },
};

/* A command line, or a tool's name and then its arguments. */
static struct line line_of(scope *s, const char *given)
{
	size_t len = strcspn(given, " ");

	if (!str_starts(given + len, " {"))
		return line_under(s, NULL, given);
	return line_of_tool(s, policy_default(s), str_part(s, given, len), with_double_quotes(s, given + len),
	                    NULL, NULL);
}

static const char *kinds_and_paths(scope *s, const char *given)
{
	struct line line = line_of(s, given);
	strs found = strs_split(s, line_summary(s, line), " ");

	EACH_OF(step, line.steps)
		EACH(written, step->writes)
			PUSH(s, found, str_fmt(s, "%s:%s", written->dir, written->path.text));
	return strs_join(s, &found, " ");
}

static const struct row tools[] = {
	{ "mcp__github__merge_pull_request {}", "gh-pr-merge" },
	{ "mcp_github_create_pull_request {}", "gh-pr-create" },
	{ "mcp__work__merge_pull_request {'owner':'a','repo':'b'}", "gh-pr-merge" },
	{ "mcp__GitLab__create_merge_request {}", "gh-pr-create" },
	{ "mcp__gitlab__create_merge_request_note {}", "gh-write" },
	{ "mcp__gitlab__get_merge_request {}", SILENT },
	{ "mcp__github__create_or_update_file {'path':'a'}", "git-push" },
	{ "mcp__github__issue_write {}", "gh-write" },
	{ "mcp__github__actions_run_trigger {}", "gh-write" },
	{ "mcp__github__pull_request_read {}", SILENT },
	{ "mcp__github__get_workflow_run {}", SILENT },
	{ "mcp__slack__slack_post_message {}", "tool-write" },
	{ "mcp__atlassian__createJiraIssue {}", "tool-write" },
	{ "mcp__blog__get_post {}", SILENT },
	{ "mcp__notion__API-post-search {}", SILENT },
	{ "mcp__playwright__browser_close {}", SILENT },
	{ "mcp__plugin_libbw_bw__task_add {}", SILENT },
	{ "mcp_bw_task_add {}", SILENT },
	{ "mcp_search_create_index {}", "tool-write" },
	{ "mcp_deploy_get_status {}", SILENT },
	{ "TodoWrite {}", SILENT },
	{ "mcp__fs__write_file {'path':'a'}", ".:a" },
	{ "mcp__fs__delete_file {'path':'a'}", ".:a" },
	{ "mcp__fs__move_file {'source':'a','destination':'b'}", ".:b .:a" },
	{ "mcp__fs__read_file {'path':'a'}", SILENT },
	{ "mcp__runner__run {'command':'rm a; git push','cwd':'/a b'}", "git-push /a b:a" },
	{ "mcp__runner__run {'command':'git','args':['push']}", "git-push" },
	{ "mcp__runner__run {'command':'npm test'}", SILENT },
	{ "mcp__ssh__exec {'command':'rm a'}", "remote-write" },
};

static const char *described(scope *s, const char *given)
{
	struct line line = line_of(s, given);
	const struct step *step = FIND(each, line.steps, each->actions.len);
	const struct stated_action *stated = step->actions.at;

	return action_describe(s, &(struct action){ .kind = stated->kind,
	                                            .command = step_text(s, step),
	                                            .argv = stated->words,
	                                            .stated = stated->stated });
}

static const struct row descriptions[] = {
	{ "gh pr merge 7 -R acme/app", "merge pull request 7 of acme/app" },
	{ "gh pr merge 7 --auto", "queue pull request 7 to be merged" },
	{ "gh api -X PUT /repos/acme/app/pulls/7/merge", "merge pull request 7 of acme/app" },
	{ "mcp__github__merge_pull_request {'owner':'acme','repo':'app','pullNumber':7}",
	  "merge pull request 7 of acme/app" },
	{ "mcp__gitlab__merge_merge_request {'project_id':'a%2Fb%2Fc','merge_request_iid':'7'}",
	  "merge merge request 7 of a/b/c" },
	{ "glab mr create -s topic -b main", "open a merge request from topic to main" },
	{ "gh release delete v1 --cleanup-tag", "delete release v1, and its tag" },
	{ "gh release upload v1 a.zip", "upload a.zip to release v1" },
	{ "twine upload -r testpypi a.whl",
	  "publish a.whl to testpypi with `twine upload -r testpypi a.whl`" },
	{ "gh issue close 3", "write to GitHub with `gh issue close 3`" },
	{ "gh api -X DELETE repos/a/b", "send DELETE repos/a/b to GitHub's API" },
	{ "curl -d a=1 https://a.example", "send a POST request to https://a.example" },
	{ "tofu destroy", "remove what is deployed with `tofu destroy`" },
	{ "prisma migrate reset", "reset a database with `prisma migrate reset`" },
	{ "scp a b:c", "copy files to b with `scp a b:c`" },
	{ "mcp__slack__post_message {}", "write with the tool mcp__slack__post_message" },
};

/* The first slot under which it is also searched for, in a folder that has no settings. */
static const char *former_slot(scope *s, const char *given)
{
	const struct stated_action *stated = line_of(s, given).steps.at[0]->actions.at;
	struct action action = {
		.kind = stated->kind, .stated = stated->stated, .location = "/", .branch = "main"
	};
	struct target target;

	if (target_resolve(&target, s, &(struct resolve_cache){ 0 }, &action) < 0)
		return s->message;
	return target.former.len ? target.former.at[0]->slot : "none";
}

/* As release 0.1 wrote them to its ledger. */
static const struct row slots_of_0_1[] = {
	{ "twine upload a.whl", "d1325f2ca35d24066dfe875e3f1c88db" },
	{ "gh pr create -f -R host.invalid/acme/app -B next", "02fa9b12912407abb5bc12a53c5cbcdf" },
	{ "gh release upload v1 'a b.zip' -R host.invalid/acme/app", "be2a9c8c4a255d55f85770caeb39e58e" },
};

static const char *hops(scope *s, const char *given)
{
	return summary(s, str_fmt(s, "%suptime", repeated(s, given, 5000)));
}

static const struct row endless[] = { { "ssh a ", "remote-write" }, { "s''sh\ta ", "remote-write" } };

int main(void)
{
	return RUN_ROWS(deploys, summary) + RUN_ROWS(databases, summary) + RUN_ROWS(servers, summary) +
	               RUN_ROWS(older_kinds, summary) + RUN_ROWS(tools, kinds_and_paths) +
	               RUN_ROWS(descriptions, described) + RUN_ROWS(slots_of_0_1, former_slot) +
	               RUN_ROWS(endless, hops) >
	       0;
}
