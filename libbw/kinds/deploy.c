/* deploy: a command that changes a cluster, a cloud account or a hosted site. */
#include "base/file.h"
#include "kinds/parts.h"

#include <stdlib.h>

enum { LARGEST_KUBECONFIG = 4 << 20 };

struct deploy {
	const char *tool;
	const char *context;
	bool by_kubeconfig; /* The kubeconfig's current context says which cluster it changes. */
	const char *kubeconfig;
};
static const struct layout layout =
        LAYOUT(deploy, FIELD(deploy, tool, "tool"), FIELD(deploy, context, "context"),
               FIELD(deploy, by_kubeconfig, "byKubeconfig"), FIELD(deploy, kubeconfig, "kubeconfig"));

static bool deploys(struct command_match *m)
{
	((struct deploy *)m->stated)->tool = m->command->program;
	return true;
}

/* The names that the tools which run a cluster on this machine give to it. */
static bool context_is_local(const char *name)
{
	return str_among(name, "minikube docker-desktop docker-for-desktop rancher-desktop orbstack colima "
	                       "microk8s") ||
	       str_starts(name, "kind-") || str_starts(name, "k3d-");
}

static bool read_cluster(struct command_match *m)
{
	const struct sh_word *context = args_value(&m->args, "--context --kube-context");
	const struct sh_word *server = args_value(&m->args, "-s --server --kube-apiserver");
	const struct sh_word *config = args_value(&m->args, "--kubeconfig");
	struct deploy *stated = m->stated;

	if (args_flag(&m->args, "--dry-run") && !str_eq(word_text(args_value(&m->args, "--dry-run")), "none"))
		return false;
	context = context ? context : command_variable(m, "HELM_KUBECONTEXT");
	config = config ? config : command_variable(m, "KUBECONFIG");
	stated->context = word_text(context);
	stated->kubeconfig = word_text(config);
	stated->by_kubeconfig =
	        !context && !server && !word_unknown(config) && !args_flag(&m->args, "--cluster");
	return deploys(m) &&
	       !(server ? url_is_loopback(m->s, server->text) : context_is_local(stated->context));
}

/* The options of these may stand anywhere, and which of them take a value depends on the service. */
#define WRITING_VERBS                                                                                        \
	"create delete update put deploy terminate start stop restart reboot modify attach detach register " \
	"deregister associate disassociate authorize revoke enable disable restore execute invoke publish "  \
	"send set add remove tag untag change import cancel reset patch replace resize scale submit upload " \
	"purge destroy rotate promote rollback swap deallocate upgrade allocate release copy up apply"

static bool starts_with_verb(const char *word, const char *verbs)
{
	return str_among_n(word, strcspn(word, "-"), verbs);
}

/* `VERB FROM... TO`, where a bucket is written as a URL. */
static bool writes_bucket(sh_words words)
{
	bool from_bucket = false;

	if (words.len < 2 || !str_among(words.at->text, "cp sync rsync mv rm mb rb"))
		return false;
	for (size_t i = 1; i + 1 < words.len; i++)
		from_bucket |= strstr(words.at[i].text, "://") != NULL;
	if (str_among(words.at->text, "rm mb rb") || (str_eq(words.at->text, "mv") && from_bucket))
		return true;
	return strstr(LAST(words).text, "://") || (LAST(words).dynamic && !from_bucket);
}

static bool read_aws(struct command_match *m)
{
	const struct sh_word *endpoint = args_value(&m->args, "--endpoint-url");
	const char *service = operand_text(m, 0), *verb = operand_text(m, 1);

	endpoint = endpoint ? endpoint : command_variable(m, "AWS_ENDPOINT_URL");
	if ((endpoint && url_is_loopback(m->s, endpoint->text)) || str_eq(operand_text(m, 2), "help") ||
	    str_among(service, "configure sso sso-oidc sts history") ||
	    str_among(verb, "update-kubeconfig start-query stop-query start-live-tail start-query-execution "
	                    "start-session create-change-set"))
		return false;
	if (str_eq(service, "s3"))
		return deploys(m) && writes_bucket(words_from(m->args.operands, 1));
	verb = str_or(str_after(verb, "batch-"), str_or(str_after(verb, "admin-"), verb));
	return deploys(m) && starts_with_verb(verb, WRITING_VERBS " run write transact");
}

/* gcloud and az name any number of groups, then a verb. */
static bool read_groups(struct command_match *m)
{
	sh_words words = words_from(m->args.operands, str_among(operand_text(m, 0), "alpha beta"));

	if (!words.len || str_among(words.at->text, "config configure auth account components extension "
	                                            "bicep cloud upgrade emulators help topic find"))
		return false;
	if (str_eq(words.at->text, "storage") && writes_bucket(words_from(words, 1)))
		return deploys(m);
	/* The first is always a group, even `gcloud deploy`. */
	EACH(word, words_from(words, 1)) {
		if (starts_with_verb(word->text, "list describe show get read tail ls cat what validate ssh "
		                                 "download export wait browse check query access") ||
		    str_eq(word->text, "start-iap-tunnel"))
			return false;
		if (starts_with_verb(word->text, WRITING_VERBS))
			return deploys(m);
	}
	return false;
}

static bool read_gsutil(struct command_match *m)
{
	return deploys(m) && writes_bucket(m->args.operands);
}

/* With no subcommand, or with a folder in its place, it deploys. */
static bool read_vercel(struct command_match *m)
{
	const char *first = operand_text(m, 0);

	if (str_eq(operand_text(m, 1), "status"))
		return false;
	return deploys(m) && (!m->args.operands.len || strpbrk(first, "./") ||
	                      str_among(first, "deploy redeploy promote rollback remove rm"));
}

/* An inventory of only this machine is how a person sets up their own. */
static bool read_playbook(struct command_match *m)
{
	return deploys(m) && m->args.operands.len &&
	       !str_among(word_text(args_value(&m->args, "-i --inventory")), "localhost, 127.0.0.1,");
}

#define KUBECTL                                                                                              \
	"-n --namespace --context --cluster --kubeconfig -s --server --user --token --as -f --filename -k "  \
	"-l --selector -o --output -p --patch -c --request-timeout -v"
#define HELM "-n --namespace --kube-context --kubeconfig --kube-apiserver -f --values --set --version"
#define AWS                                                                                                  \
	"--profile --region --output --query --endpoint-url --color --ca-bundle --cli-read-timeout "         \
	"--cli-connect-timeout --exclude --include --acl --cache-control --content-type --content-encoding " \
	"--metadata --metadata-directive --storage-class --sse --sse-kms-key-id --expires --source-region"
#define WRANGLER "-c --config -e --env --cwd", "--cwd", "--dry-run --local -h"
#define FLY "-a --app -c --config -t --access-token", NULL, "--build-only --stage -h"

static const struct kind_command commands[] = {
	{ { "kubectl oc",
	    "apply|create|delete|patch|replace|scale|autoscale|expose|edit|set|label|annotate|taint|cordon|"
	    "uncordon|drain|run",
	    KUBECTL, NULL, "--local --list -h" },
	  read_cluster },
	{ { "kubectl oc", "rollout restart|undo|pause|resume", KUBECTL, NULL, "-h" }, read_cluster },
	{ { "helm", "install|upgrade|uninstall|delete|del|un|rollback", HELM, NULL, "-h" }, read_cluster },
	{ { "helmfile", "apply|sync|destroy", "-e --environment --file " HELM, NULL, "-h" }, read_cluster },
	{ { "terraform tofu terragrunt", "apply|destroy|import|taint|untaint|force-unlock", "-chdir",
	    "-chdir", "-help -h", true },
	  deploys },
	{ { "terraform tofu terragrunt", "state rm|mv|push|replace-provider", "-chdir", "-chdir",
	    "-help -h -dry-run", true },
	  deploys },
	{ { "terragrunt", "run-all|run apply|destroy", NULL, NULL, "-h" }, deploys },
	{ { "pulumi", "up|update|destroy|down|import", "-C --cwd -s --stack", "-C --cwd",
	    "--preview-only -h" },
	  deploys },
	{ { "cdk aws-cdk cdktf sam serverless sls sst",
	    "deploy|destroy|bootstrap|remove|delete|rollback|sync",
	    "-a --app -c --context --config --profile -s --stage -r --region", NULL,
	    "--no-execute --no-execute-changeset -h" },
	  deploys },
	{ { "ansible-playbook", NULL, "-i --inventory -l --limit -e --extra-vars -t --tags -u --user", NULL,
	    "-C --check --syntax-check --list-hosts --list-tasks --list-tags --version -h" },
	  read_playbook },
	{ { "vercel", "env|alias|domains|dns add|rm|remove|set|update", "-t --token -S --scope", NULL, "-h" },
	  deploys },
	{ { "vercel", NULL,
	    "--cwd -t --token -S --scope -A --local-config -e --env -b --build-env -m --meta --target "
	    "--archive --regions",
	    "--cwd", "-h -v --version --dry" },
	  read_vercel },
	{ { "netlify netlify-cli ntl", "deploy|sites:delete|env:set|env:unset|env:import", NULL, NULL, "-h" },
	  deploys },
	{ { "wrangler", "deploy|publish|delete|rollback", WRANGLER }, deploys },
	{ { "wrangler", "pages|versions|triggers|secret|d1|queues deploy|publish|put|bulk|create|delete",
	    WRANGLER },
	  deploys },
	{ { "wrangler", "pages|kv|r2 secret|project|namespace|bucket put|bulk|create|delete", WRANGLER },
	  deploys },
	{ { "fly flyctl", "deploy|launch|destroy", FLY }, deploys },
	{ { "fly flyctl",
	    "apps|app|machine|machines|m|volumes|volume|secrets|scale "
	    "create|destroy|restart|start|stop|update|run|set|unset|import|deploy|count|vm|memory",
	    FLY },
	  deploys },
	{ { "firebase firebase-tools",
	    "deploy|hosting:channel:deploy|hosting:disable|functions:delete|firestore:delete|database:remove|"
	    "database:set",
	    "-P --project --token -c --config", NULL, "--dry-run -h" },
	  deploys },
	{ { "aws", NULL, AWS, NULL, "--dryrun --dry-run --generate-cli-skeleton --no-execute-changeset" },
	  read_aws },
	{ { "gcloud az", NULL, "--project --account --configuration --format --subscription -o --output",
	    NULL, "--dry-run --dryrun --validate-only --what-if -h" },
	  read_groups },
	{ { "gsutil", NULL, "-h -o -u -x -a -z", NULL, "-n" }, read_gsutil },
	{ { 0 } },
};

/* Of several files, the first that names a current context decides. */
static const char *current_context(const struct resolve_ctx *r, const char *files)
{
	strs paths = strs_split(r->s, files, ":");

	EACH_OF(path, paths) {
		buf text = { 0 };

		if (file_read(&text, r->s, path_join(r->s, r->dir, path_expand_home(r->s, path)),
		              LARGEST_KUBECONFIG) < 0)
			continue;
		const char *line = strstr(str_fmt(r->s, "\n%s", buf_text(&text)), "\ncurrent-context:");
		strs words = strs_split(r->s, line ? str_part(r->s, line, 1 + strcspn(line + 1, "\n")) : "",
		                        " \t\r\n'\"");

		if (words.len > 1)
			return words.at[1];
	}
	return NULL;
}

static int resolve(const struct resolve_ctx *r)
{
	const struct deploy *stated = r->stated;
	const char *files = str_or(stated->kubeconfig, str_or(getenv("KUBECONFIG"), "~/.kube/config"));

	r->target->local = stated->by_kubeconfig && context_is_local(current_context(r, files));
	return 0;
}

static const char *describe(scope *s, const struct action *action, const void *words, const void *expect)
{
	const struct deploy *stated = words;
	bool removes = action_has_word(action, "destroy delete uninstall remove rm down");

	(void)expect;
	if (!stated->tool)
		return NULL;
	return str_fmt(s, "%s%s%s with %s", removes ? "remove what is deployed" : "change what is deployed",
	               stated->context ? " on " : "", str_or(stated->context, ""), quoted_command(s, action));
}

const struct kind deploy_kind = { "deploy",      commands,           .minor = true,
	                          &layout,       .resolve = resolve, .describe = describe,
	                          .opt_in = true };
