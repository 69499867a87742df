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
	/* These stay in the tree id, because the runs and receipts that 0.1 stored name trees with them. */
	.inert = "openspec/changes/*.md openspec/changes/*/.openspec.yaml openspec/specs/*.md "
	         "openspec/config.yaml openspec/config.yml",
	.signs = "odd/tasks openspec/changes openspec/config.yaml openspec/config.yml",
	.policy_key = "tdd",
	.owns_agent = has_role,
	.inbox = inbox_path,
};
