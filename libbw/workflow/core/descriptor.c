/* The workflow as the core sees it. This file is linked into libbw, so it may use only base/. */
#include "base/extension.h"
#include "workflow/agents/inbox.h"
#include "workflow/agents/roles.h"

static bool has_role(const char *agent_type)
{
	return role_of(agent_type);
}

const struct extension workflow_extension = {
	.library = "bw-workflow",
	.entry = "bw_workflow_advise",
	.documents = WORKFLOW_DOCUMENTS,
	.signs = "odd/tasks openspec/config.yaml",
	.policy_key = "tdd",
	.owns_agent = has_role,
	.inbox = inbox_path,
};
