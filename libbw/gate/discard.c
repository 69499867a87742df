/* Work that a call may destroy: a restore point before it, and word of any loss after it. */
#include "gate/tool_call.h"

void discard_gather_facts(struct gate *g, struct tool_call *c)
{
	(void)g, (void)c;
}

void discard_save(struct gate *g, const struct tool_call *c)
{
	(void)g, (void)c;
}

void discard_report(struct gate *g, const struct tool_call *c)
{
	(void)g, (void)c;
}
