/* Takes each command of a line through the wrappers and the catalogue. */
#include "rules/line.h"

#include "base/path.h"
#include "base/text.h"
#include "rules/unwrap.h"
#include "rules/weight.h"
#include "runners/runners.h"

/* Variables that change where a side effect goes. The line's other variables are not kept. */
#define STEERING                                                                                             \
	"GIT_DIR GH_REPO GH_HOST npm_config_registry NPM_CONFIG_REGISTRY npm_config_dry_run "                \
	"NPM_CONFIG_DRY_RUN TWINE_REPOSITORY TWINE_REPOSITORY_URL UV_PUBLISH_URL UV_PUBLISH_INDEX "          \
	"GITLAB_HOST "                                                                                       \
	"KUBECONFIG HELM_KUBECONTEXT AWS_ENDPOINT_URL DATABASE_URL RAILS_ENV MIX_ENV DJANGO_SETTINGS_MODULE"

enum {
	LONGEST_STEERING = 256,
	MOST_ALIASES = 32,
	MOST_INHERITED = 32,
	MOST_SCRIPT_DEPTH = 8,
	MOST_WORDS_ALONE = 1000,
	MOST_SCRIPT_BYTES = 1 << 18,
	ROOM_FOR_A_WORD = 200 /* What the catalogue may take to read it as an option or a path. */
};

struct reader {
	scope *s;
	const struct policy *policy;
	alias_fn *alias;
	void *alias_arg;
	struct line line;
	sh_words exported;
	size_t budget;  /* Bytes and words that may still be read again, which keeps the time linear. */
	size_t aliases; /* Looked up so far. Each may cost a process. */
	const struct file_source *files; /* If scripts are read too. */
	const struct script *script;
	int script_depth;
	size_t most_held;
	struct scale *scale;
	bool alone; /* It reads one command, and no line that this one holds. */
};

static const char too_large[] = "it holds more commands and words than fit in the limit of 12 MiB of memory";

static void read_text(struct reader *r, const char *text, size_t len, const struct step *outer, int depth);

const char *step_text(scope *s, const struct step *step)
{
	if (step->node && step->node->source)
		return str_part(s, step->node->source, step->node->source_len);
	return *step->program ? step->program : "(redirection)";
}

static const char *program_name(const char *word)
{
	const char *name = path_base(word), *version = str_after(name, "python");

	return version && !version[strspn(version, "0123456789.")] ? "python" : name;
}

bool variable_matters(const char *name, size_t len)
{
	return str_among_n(name, len, STEERING) || runner_reads_variable(name, len);
}

static void note_exports(struct reader *r, const struct step *step)
{
	sh_words words = str_eq(step->program, "export") ? step->words : step->node->assignments;

	if (*step->program && !str_eq(step->program, "export"))
		return;
	EACH(word, words) {
		size_t len = strcspn(word->text, "=");
		struct sh_word *same = NULL;

		if (word->text[len] && *step->program && r->line.exports.len < MOST_INHERITED)
			PUSH(r->s, r->line.exports, *word);
		if (!word->text[len] || !variable_matters(word->text, len))
			continue;
		EACH(earlier, r->exported)
			same = strncmp(earlier->text, word->text, len + 1) == 0 ? earlier : same;
		struct sh_word kept = *word;

		/* Every later step may copy it. */
		kept.text = str_clip(r->s, word->text, LONGEST_STEERING);
		kept.dynamic |= kept.text != word->text;
		if (same)
			*same = kept;
		else
			PUSH(r->s, r->exported, kept);
	}
}

static struct step *step_new(struct reader *r, const struct sh_node *node, struct sh_place place,
                             const struct step *parent)
{
	struct step *step = NEW(r->s, struct step);

	*step = (struct step){ node,
		               place,
		               .program = "",
		               .typed_in = place.dir,
		               .nested = parent,
		               parent,
		               r->script,
		               .exports = r->line.exports.len };
	/* What is set for a command holds for all that it starts. */
	if (parent && parent->variables.len <= MOST_INHERITED)
		EACH(word, parent->variables)
			PUSH(r->s, step->variables, *word);
	EACH(word, r->exported)
		PUSH(r->s, step->variables, *word);
	EACH(word, node->assignments)
		PUSH(r->s, step->variables, *word);
	return step;
}

static const char *ask_alias(scope *s, const char *dir, const char *name, void *arg)
{
	struct reader *r = arg;

	if (r->alias && ++r->aliases > MOST_ALIASES)
		r->line.opaque = str_or(r->line.opaque, "it holds too many git aliases to look up");
	return r->alias && r->aliases <= MOST_ALIASES ? r->alias(s, dir, name, r->alias_arg) : NULL;
}

static bool afford(struct reader *r, size_t cost)
{
	if (cost > r->budget)
		r->line.over_limit = "it nests too much text in shells and wrappers";
	else
		r->budget -= cost;
	return !r->line.over_limit;
}

static bool has_room(struct reader *r, size_t more)
{
	if (r->most_held && r->s->held + more > r->most_held)
		r->line.over_limit = too_large;
	return !r->line.over_limit;
}

static void match_actions(scope *s, struct step *step, const struct policy *policy)
{
	const char *unsure = NULL;
	const struct stated_action *action =
	        kinds_match(s,
	                    &(struct invocation){ step->node, step->program, step->place.dir, step->words,
	                                          step->variables, step->git_config, step->elsewhere,
	                                          remote_line_changes },
	                    &unsure);

	if (action && policy_builtin_kind(policy, action->kind))
		PUSH(s, step->actions, *action);
	else if (unsure && policy_builtin_kind(policy, unsure) && !policy_only_records(policy, unsure))
		step->opaque = str_fmt(s, "the subcommand of `%s` comes from a variable or a substitution",
		                       step->program);
}

static void read_step(struct reader *r, struct step *step, int depth);

static void read_inner(struct reader *r, struct step *step, const struct unwrapped *inner, int depth)
{
	if (inner->script) {
		size_t len = strlen(inner->script);

		if (!inner->clear)
			step->opaque = str_fmt(r->s, "it hands text to a shell through `%s`",
			                       str_clip(r->s, step->program, 40));
		if (afford(r, len))
			read_text(r, inner->script, len, step, depth + 1);
	}
	EACH(words, inner->commands) {
		struct sh_node *node = NEW(r->s, struct sh_node);
		struct step *each = step_new(r, node, step->place, step);

		node->source = text_quote_all(r->s, words_texts(r->s, *words).at);
		node->source_len = strlen(node->source);
		if (!afford(r, node->source_len))
			return;
		each->words = *words;
		each->nested = step->nested;
		each->place.repeated = true;
		each->place.exit_masking = SH_CONDITIONAL;
		each->place.dir = inner->commands_roam ? NULL : each->place.dir;
		read_step(r, each, depth + 1);
	}
}

static bool read_scripts(struct reader *r, const struct step *step, const char *dir, int depth)
{
	const struct script *outer = r->script;
	scripts found = dir && step->words.len && r->script_depth < MOST_SCRIPT_DEPTH
	                        ? project_scripts(r->s, r->files, dir, step->words, step->by_shell)
	                        : (scripts){ 0 };

	r->script_depth++;
	EACH(script, found) {
		struct step *starter = scope_copy(r->s, step, sizeof(*step));
		size_t len = strlen(script->text);

		starter->place.dir = script->dir;
		starter->place.conditional |= script->conditional;
		starter->place.exit_masking = script->excused ? SH_EXCUSED : step->place.exit_masking;
		r->script = script;
		if (afford(r, len))
			read_text(r, script->text, len, starter, depth + 1);
	}
	r->script_depth--;
	r->script = outer;
	return found.len;
}

static void read_step(struct reader *r, struct step *step, int depth)
{
	struct unwrapped inner = { .again = true };

	PUSH(r->s, r->line.steps, step);
	for (int layer = depth; inner.again && step->words.len; layer++) {
		if (layer > SH_DEEPEST) {
			r->line.over_limit = "its wrappers nest past the limit of 64 levels";
			return;
		}
		if (!afford(r, step->words.len))
			return;
		step->program = program_name(step->words.at->text);
		if (!has_room(r, step_names_a_reader(step) ? 0 : step->words.len * ROOM_FOR_A_WORD))
			return;
		if (step->words.at->dynamic || (step->words.at->glob && strpbrk(step->program, "*?[")))
			step->opaque =
			        "the name of a command comes from a variable, a substitution or a pattern";
		/* A policy may name any layer: `sh check.sh` as well as `check.sh`. */
		match_policy(r->s, step, r->policy);
		inner = str_eq(step->program, "git") ? unwrap_git(r->s, step, ask_alias, r)
		                                     : unwrap(r->s, step);
	}
	if (!inner.script) {
		match_checks(r->s, step, r->policy);
		match_actions(r->s, step, r->policy);
		match_forbidden(r->s, step);
	}
	match_writes(r->s, step);
	step->may_write = (step->may_write && (!inner.clear || inner.writes_too)) || step->opaque;
	match_mutations(r->s, step);
	note_exports(r, step);
	read_inner(r, step, &inner, depth);
	if (r->files && !inner.script && !step->opaque)
		step->starts_scripts = read_scripts(
		        r, step, str_starts(step->place.dir, "/") ? step->place.dir : NULL, depth);
	r->line.opaque = str_or(r->line.opaque, step->opaque);
}

static void read_command(struct reader *r, const struct sh_command *command, const struct step *outer,
                         int depth)
{
	struct step *step = step_new(r, command->node, command->place, outer);

	step->words = command->node->kind == SH_SIMPLE ? command->node->words : (sh_words){ 0 };
	read_step(r, step, depth);
}

static void read_text(struct reader *r, const char *text, size_t len, const struct step *outer, int depth)
{
	if (r->alone) {
		r->line.opaque = "it holds a line of its own";
		return;
	}
	struct sh_line shell =
	        sh_read(r->s, text, len, outer ? outer->place : (struct sh_place){ "." }, depth,
	                (struct sh_bounds){ r->most_held, r->scale ? weigh_command : NULL, r->scale });

	r->line.thinned |= shell.thinned;
	if (shell.too_deep || shell.too_large)
		r->line.over_limit = shell.too_deep ? "it nests past the limit of 64 levels" : too_large;
	if (shell.problem && !r->line.opaque && !shell.too_large)
		r->line.opaque =
		        str_fmt(r->s, "it is outside the shell syntax that bw reads: %s", shell.problem);
	EACH(command, shell.commands)
		if (has_room(r, command->node->assignments.len * ROOM_FOR_A_WORD))
			read_command(r, command, outer, depth);
}

struct line line_read(scope *s, const struct policy *policy, const char *text, size_t len, alias_fn *alias,
                      void *arg)
{
	struct reader r = { s,
		            policy,
		            alias,
		            arg,
		            .budget = 4 * len + (1 << 18),
		            .most_held = s->held + LINE_ROOM,
		            .scale = &(struct scale){ s, policy } };
	uint64_t mark = scope_mark(s);

	if (len > SH_LONGEST)
		r.line.over_limit = "it is longer than the limit of 1 MiB";
	else
		read_text(&r, text, len, NULL, 0);
	if (r.line.over_limit == too_large) {
		scope_rewind(s, mark);
		r.line = (struct line){ .over_limit = too_large };
	}
	r.line.opaque = str_or(r.line.opaque, r.line.over_limit);
	return r.line;
}

struct line line_of_command(scope *s, const struct policy *policy, const struct sh_node *node)
{
	struct reader r = { s, policy, .budget = MOST_WORDS_ALONE, .alone = true };

	read_command(&r, &(struct sh_command){ node, { "." } }, NULL, 0);
	return r.line;
}

struct line line_started_by(scope *s, const struct policy *policy, const struct step *step, const char *dir,
                            const struct file_source *files)
{
	struct reader r = { s, policy, .budget = MOST_SCRIPT_BYTES, .files = files };

	read_scripts(&r, step, dir, 0);
	return r.line;
}
