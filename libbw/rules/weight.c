#include "rules/weight.h"

#include "base/hash.h"
#include "rules/discards.h"

enum {
	COMMANDS_KEPT = 1000, /* So no ordinary line is thinned, or pays for being weighed. */
	WRITERS_KEPT = 64     /* More than those whose scripts are looked for. */
};

static enum sh_weight weight_of(scope *s, const struct line *line)
{
	const struct step *step = line->steps.at[0];

	EACH(written, step->writes)
		if (!str_eq(written->path.text, "/dev/null"))
			return SH_MATTERS;
	if (line->steps.len > 1 || line->opaque || line->over_limit || step->forbidden ||
	    step->own_command.len || step->checks.len || step->actions.len ||
	    (step->changes & ~(unsigned)CHANGES_UNSEEN))
		return SH_MATTERS;
	if (!step->may_write)
		return SH_READS_ONLY;
	/* An alias of git's may stand for anything. */
	return str_eq(step->program, "git") || discards_of_line(s, line).len ? SH_MATTERS : SH_MAY_WRITE;
}

static enum sh_weight weigh_once(struct scale *scale, const struct sh_node *node)
{
	size_t len = node->source_len;
	struct weighed *known =
	        len && len < sizeof(known->text)
	                ? &scale->recent[hash_quick(0, node->source, len) % COUNT(scale->recent)]
	                : NULL;

	if (known && !known->text[len] && memcmp(known->text, node->source, len) == 0)
		return known->weight;
	uint64_t mark = scope_mark(scale->s);
	struct line line = line_of_command(scale->s, scale->policy, node);
	enum sh_weight weight = weight_of(scale->s, &line);

	scope_rewind(scale->s, mark);
	if (known) {
		*known = (struct weighed){ .weight = weight };
		memcpy(known->text, node->source, len);
	}
	return weight;
}

enum sh_weight weigh_command(const struct sh_node *node, void *scale)
{
	struct scale *seen = scale;
	enum sh_weight weight = ++seen->commands <= COMMANDS_KEPT ? SH_MATTERS : weigh_once(seen, node);

	return weight == SH_MAY_WRITE && ++seen->writers <= WRITERS_KEPT ? SH_MATTERS : weight;
}
