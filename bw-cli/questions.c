#include "questions.h"

#include "output.h"

json_t *with_attestation(json_t *status, bw_repo *repo)
{
	if (status)
		js_put(command_scope, status, "attestation",
		       member(ASK(bw_attest_find, repo, text_at(status, "tree")), "attestation"));
	return status;
}

json_t *ask_scope(bw_repo *repo, const char *name, bw_task_edit edit)
{
	if (!edit.scope && !edit.exclude && !edit.unlist && !edit.replace_scope)
		return ASK(bw_task_show, repo, name);
	edit.size = sizeof(edit);
	edit.why = str_or(edit.why, "The scope changed");
	return ASK(bw_task_change, repo, name, &edit);
}
