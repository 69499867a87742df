/*
 * Keeps the tree of a huge line small. In a row of commands that do not matter, one of each sort stands
 * for the rest, which are given back to the scope as soon as they have been read.
 */
#include "shell/parser.h"

/* The shell runs these itself, and what follows them depends on it. */
#define STEERS_THE_SHELL                                                                                     \
	". [ alias break builtin cd command continue declare eval exec exit export false getopts let local " \
	"mapfile popd pushd read readarray readonly return set shopt source test trap typeset unset"

enum { MOST_FUNCTIONS_KNOWN = 256, POOL_BYTES = 1024, LONGEST_POOLED = 64 };

bool sh_has_room(struct sh_parser *p)
{
	if (p->tree->bounds.most_held && p->s->held > p->tree->bounds.most_held) {
		p->tree->too_large = true;
		sh_give_up(p, "it is too large");
	}
	return !p->tree->too_large;
}

const char *sh_keep_text(struct sh_parser *p, buf *text)
{
	struct sh_pool *pool = &p->tree->pool;
	size_t size = text->len + 1;

	if (size == 1 || size > LONGEST_POOLED)
		return buf_text(text);
	if (size > pool->left)
		*pool = (struct sh_pool){ scope_alloc(p->s, POOL_BYTES), POOL_BYTES };
	const char *kept = memcpy(pool->at, text->at, size);

	*pool = (struct sh_pool){ pool->at + size, pool->left - size };
	scope_release(p->s, text->at);
	return kept;
}

static enum sh_weight heavier(enum sh_weight a, enum sh_weight b)
{
	return a < b ? a : b;
}

static enum sh_weight with_parts(enum sh_weight weight, sh_nodes parts)
{
	EACH_OF(part, parts)
		weight = heavier(weight, part->background ? SH_MATTERS : part->weight);
	return weight;
}

static bool may_be_function(const struct sh_tree *tree, const char *name)
{
	return tree->functions.len > MOST_FUNCTIONS_KNOWN || strs_has(&tree->functions, name);
}

struct sh_node *sh_weighed(struct sh_parser *p, struct sh_node *node)
{
	const struct sh_tree *tree = p->tree;
	enum sh_weight weight = with_parts(SH_READS_ONLY, node->parts);

	/* A function that is defined later may replace any command in the body of this one. */
	if (!tree->bounds.weigh || tree->in_functions || node->kind == SH_FUNCTION || node->kind == SH_TEST)
		return node;
	EACH(word, node->words)
		weight = with_parts(weight, sh_inner(word));
	EACH(word, node->assignments)
		weight = with_parts(weight, sh_inner(word));
	EACH_OF(redirect, node->redirects)
		weight = redirect->kind == SH_TEXT ? SH_MATTERS
		                                   : with_parts(weight, sh_inner(&redirect->word));
	if (node->kind == SH_SIMPLE && (!node->words.len || may_be_function(tree, node->words.at->text) ||
	                                str_among(node->words.at->text, STEERS_THE_SHELL)))
		return node;
	if (weight != SH_MATTERS && (node->kind == SH_SIMPLE || node->redirects.len))
		weight = heavier(weight, tree->bounds.weigh(node, tree->bounds.arg));
	node->weight = weight;
	return node;
}

struct sh_mark sh_mark(const struct sh_parser *p)
{
	return (struct sh_mark){ scope_mark(p->s), p->tree->pool, p->tree->problem, p->waiting.len };
}

/* Unless more than the command was read since the mark: a problem, or an earlier command's here-document. */
bool sh_give_back(struct sh_parser *p, struct sh_mark mark)
{
	if (mark.documents || p->tree->problem != mark.problem)
		return false;
	scope_rewind(p->s, mark.allocations);
	p->tree->pool = mark.pool;
	p->tree->thinned = true;
	return true;
}

static bool has_stand_in(sh_nodes parts, const struct sh_node *part)
{
	for (size_t i = parts.len; part->weight != SH_MATTERS && i-- && parts.at[i]->weight != SH_MATTERS;)
		if (parts.at[i]->weight <= part->weight && parts.at[i]->after_or == part->after_or &&
		    parts.at[i]->background == part->background)
			return true;
	return false;
}

void sh_add_part(struct sh_parser *p, struct sh_node *node, struct sh_node *part, struct sh_mark mark)
{
	if (!has_stand_in(node->parts, part) || !sh_give_back(p, mark))
		PUSH(p->s, node->parts, part);
}
