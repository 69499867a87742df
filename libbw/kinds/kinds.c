#include "base/hash.h"
#include "base/text.h"
#include "git/snapshot.h"
#include "kinds/parts.h"

/* In the order in which they are tried on a command, and shown. */
#define KINDS(X)                                                                                             \
	X(push)                                                                                              \
	X(pr_create)                                                                                         \
	X(pr_merge)                                                                                          \
	X(release)                                                                                           \
	X(package) X(gh_write) X(gh_api) X(http) X(deploy) X(db_migrate) X(remote_write) X(tool_write)

#define DECLARE(name) extern const struct kind name##_kind;
#define ADDRESS(name) &name##_kind,
KINDS(DECLARE)
const struct kind *const builtin_kinds[] = { KINDS(ADDRESS) NULL };

const struct kind *kind_named(const char *name)
{
	const struct kind *const *kind = builtin_kinds;

	while (*kind && !str_eq((*kind)->name, name))
		kind++;
	return *kind;
}

const char *operand_text(const struct command_match *m, size_t index)
{
	return index < m->args.operands.len ? m->args.operands.at[index].text : "";
}

const struct sh_word *command_variable(const struct command_match *m, const char *name)
{
	return words_variable(m->s, m->command->variables, name);
}

const char *literal_word(struct command_match *m, const struct sh_word *word, const char *what)
{
	if (word_unknown(word))
		m->action->unresolved = str_fmt(m->s, "its %s comes from a variable or a substitution", what);
	return word_text(word);
}

const char *literal_operand(struct command_match *m, size_t index, const char *what)
{
	return literal_word(m, index < m->args.operands.len ? &m->args.operands.at[index] : NULL, what);
}

static bool read_command(struct command_match *m, const struct kind *kind, const struct kind_command *row)
{
	scope *s = m->s;
	bool states = row->read && !row->by_words && kind->stated;

	m->stated = states ? scope_alloc(s, kind->stated->size) : NULL;
	m->action = COPY(s, (struct stated_action){ kind->name,
	                                            args_dir(s, &m->args, &row->spec, m->command->dir),
	                                            .words = words_texts(s, m->command->words) });
	m->action->words.at[0] = m->command->program;
	if (row->read && !row->read(m))
		return false;
	m->action->stated = states ? model_write(s, kind->stated, m->stated, RECORD_NONE) : js_object(s, "");
	EACH(operand, m->args.operands)
		if (operand->dynamic && !states && !kind->minor)
			m->action->unresolved = "one of its words comes from a variable or a substitution";
	return true;
}

struct stated_action *kinds_match(scope *s, const struct invocation *command, const char **unsure)
{
	struct command_match m = { s, command };

	for (const struct kind *const *kind = builtin_kinds; *kind; kind++)
		for (const struct kind_command *row = (*kind)->commands; row->spec.programs; row++) {
			if (!args_match(&m.args, s, &row->spec, command->program, command->words, ARGS_ALL)) {
				*unsure = m.args.unsure && !*unsure ? (*kind)->name : *unsure;
				continue;
			}
			*unsure = NULL;
			if (args_is_noop(&m.args, &row->spec))
				return NULL;
			if (read_command(&m, *kind, row))
				return m.action;
		}
	return NULL;
}

struct effect *add_effect(const struct resolve_ctx *r, const char *const *slot, const char *value)
{
	PUSH(r->s, r->target->effects,
	     COPY(r->s, (struct effect){ hash_name(r->s, slot), str_or(value, "") }));
	return LAST(r->target->effects);
}

struct effect *add_former(const struct resolve_ctx *r, const char *const *slot, const char *value)
{
	PUSH(r->s, r->target->former,
	     COPY(r->s, (struct effect){ hash_name(r->s, slot), str_or(value, "") }));
	return LAST(r->target->former);
}

void set_expect(const struct resolve_ctx *r, const void *expect)
{
	r->target->expect = model_write(r->s, kind_named(r->action->kind)->expect, expect, RECORD_NONE);
}

bool action_has_word(const struct action *action, const char *words)
{
	return FIND(word, action->argv, str_among(word, words));
}

int resolve_config(const git_config **out, const struct resolve_ctx *r, const strs *overrides)
{
	bool plain = !overrides || !overrides->len;

	*out = &r->cache->config;
	if (plain && str_eq(r->cache->config_dir, r->dir))
		return 0;
	r->cache->config_dir = NULL;
	TRY(config_read(&r->cache->config, r->s, probe_dir(r->s, r->action), overrides));
	r->cache->config_dir = plain ? r->dir : NULL;
	return 0;
}

strs resolve_file_names(const struct resolve_ctx *r, strs globs)
{
	strs names = { 0 };

	EACH_OF(pattern, globs) {
		strs paths = path_glob(r->s, r->dir, pattern);

		EACH_OF(path, paths)
			PUSH(r->s, names, path_base(path));
	}
	return names;
}

/* Files that evidence leaves out count here: a deploy may ship them. */
static int look_at_files(scope *s, struct resolve_cache *cache)
{
	struct snapshot *files;

	if (cache->content || !cache->repo)
		return 0;
	TRY(snapshot_take(&files, s, cache->repo, cache->ignore));
	cache->content = snapshot_shipped(s, files);
	return 0;
}

static const char *const *slot_of_words(const struct resolve_ctx *r, const char *const *first, strs variables)
{
	strs slot = { 0 };

	strs_add_all(r->s, &slot, first);
	strs_add_all(r->s, &slot, variables.at);
	strs_add_all(r->s, &slot, r->action->argv.at);
	return slot.at;
}

static int resolve_by_words(const struct resolve_ctx *r, const struct kind *kind)
{
	const struct action *action = r->action;
	struct target *target = r->target;
	const char *const *old_slot = slot_of_words(
	        r, LIST("words", action->kind, str_or(action->head, ""), str_or(action->dir, "")),
	        (strs){ 0 });
	/* What a forge is given is a commit. Of a folder elsewhere, we see no more than that. */
	bool by_commit = (kind && !kind->minor) || str_starts(action->dir, "/");

	target->expect = NULL;
	target->by_words = true;
	target->obscured_by |= CHANGES_VERSION | (by_commit ? CHANGES_COMMIT : 0);
	target->depends |= target->obscured_by | CHANGES_BRANCH;
	(action->adopted ? add_effect : add_former)(r, old_slot, "done");
	if (action->adopted)
		return 0;
	TRY(look_at_files(r->s, r->cache));

	const char *value =
	        hash_name(r->s, LIST(str_or(r->cache->content, ""), by_commit ? action->head : NULL));

	add_effect(r, slot_of_words(r, LIST("before", action->kind), action->variables), value);
	PUSH(r->s, target->after,
	     COPY(r->s, (struct effect){ hash_name(r->s, slot_of_words(r, LIST("after", action->kind),
	                                                               action->variables)),
	                                 value }));
	return 0;
}

static enum tristate has_option(scope *s, const struct action *action, const char *options)
{
	return texts_have_any(s, action->argv, strs_split(s, options, " ")) ? YES : NO;
}

static struct traits traits_of_words(scope *s, const struct action *action, const struct kind *kind)
{
	bool names_branch = kind && kind->names_branch;

	return (struct traits){ names_branch ? NULL : action->branch,
		                .force = has_option(s, action, "--force* --mirror"),
		                has_option(s, action, "--delete* --prune :*"),
		                names_branch && action->unresolved ? MAYBE : has_option(s, action, "--tags"),
		                has_option(s, action, "--no-verify") };
}

int target_resolve(struct target *out, scope *s, struct resolve_cache *cache, const struct action *action)
{
	const struct kind *kind = kind_named(action->kind);
	struct resolve_ctx r = { s, cache, action, NULL, action->location, out };

	*out = (struct target){ 0 };
	if (kind && kind->resolve && r.dir && json_object_size(action->stated) && !action->unresolved) {
		r.stated = model_read(s, kind->stated, action->stated);
		TRY(kind->resolve(&r));
	}
	if (!out->effects.len && !out->impossible)
		TRY(resolve_by_words(&r, kind));
	if (!out->traits.len)
		PUSH(s, out->traits, traits_of_words(s, action, kind));
	return 0;
}

struct delivery delivery_of_head(scope *s, const struct action *action, const void *stated,
                                 const void *expect)
{
	struct delivery delivery = { 0 };

	(void)stated, (void)expect;
	strs_add_all(s, &delivery.commits, LIST(action->head));
	return delivery;
}

struct delivery action_delivery(scope *s, const struct action *action)
{
	const struct kind *kind = kind_named(action->kind);

	if (!kind || !kind->delivery)
		return (struct delivery){ 0 };
	return kind->delivery(s, action, model_read(s, kind->stated, action->stated),
	                      action->expect ? model_read(s, kind->expect, action->expect) : NULL);
}

const char *action_describe(scope *s, const struct action *action)
{
	const struct kind *kind = kind_named(action->kind);
	const char *text = NULL;

	if (kind && kind->describe)
		text = kind->describe(
		        s, action, kind->stated ? model_read(s, kind->stated, action->stated) : NULL,
		        kind->expect && action->expect ? model_read(s, kind->expect, action->expect) : NULL);
	return text_brief(s, text ? text : str_fmt(s, "run %s", quoted_command(s, action)), 300);
}

const char *quoted_command(scope *s, const struct action *action)
{
	return str_fmt(s, "`%s`", text_brief(s, str_or(action->command, ""), 160));
}

const char *probe_dir(scope *s, const struct action *action)
{
	const char *dir = str_or(action->location, "/");

	while (*dir == '/' && !path_is_dir(dir))
		dir = path_parent(s, dir);
	return dir;
}

struct probe_result probe_says(scope *s, int found, const char *format, ...)
{
	buf detail = { 0 };
	va_list args;

	va_start(args, format);
	buf_vfmt(s, &detail, format, args);
	va_end(args);
	return (struct probe_result){ found, text_brief(s, mask_text(s, buf_text(&detail)), 400) };
}

struct probe_result probe_failed(scope *s, const char *question, int code, const struct child *child)
{
	return probe_says(s, PROBE_UNKNOWN, "`%s` gave no answer: %s", question,
	                  code < 0 ? s->message : child_complaint(s, child));
}

const char *action_asks(scope *s, const struct action *action)
{
	return str_or(action_delivery(s, action).remote, action->kind);
}

bool action_needs_probe(scope *s, const struct action *action)
{
	const struct kind *kind = kind_named(action->kind);

	return kind && kind->needs_probe && action->expect &&
	       kind->needs_probe(action, model_read(s, kind->stated, action->stated),
	                         model_read(s, kind->expect, action->expect));
}

struct probe_result action_probe(scope *s, const struct action *action)
{
	const struct kind *kind = kind_named(action->kind);

	if (!kind || !kind->probe || !action->expect)
		return probe_says(s, PROBE_UNKNOWN, "bw has no way to look for its effect");
	return kind->probe(s, action, model_read(s, kind->stated, action->stated),
	                   model_read(s, kind->expect, action->expect));
}
