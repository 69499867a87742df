/* Which commands of a huge line matter to the gate. The shell reader leaves most of the others out. */
#ifndef BW_RULES_WEIGHT_H
#define BW_RULES_WEIGHT_H

#include "rules/line.h"

struct scale {
	scope *s;
	const struct policy *policy;
	size_t commands, writers;
	/* A line has the most commands when they are short, and then they repeat. */
	struct weighed {
		char text[16];
		enum sh_weight weight;
	} recent[32];
};

/** For struct sh_bounds, with a struct scale. */
enum sh_weight weigh_command(const struct sh_node *node, void *scale);

#endif
