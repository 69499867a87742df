#include "command.h"
#include "ui/workspace.h"

int run_ui(const struct call *call)
{
	return workspace_run(call->repo);
}
