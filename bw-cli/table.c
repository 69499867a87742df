/* Every command, in the order that help lists them. Each is defined in commands/. */
#include "command.h"

extern const struct command again_command;
extern const struct command agents_command;
extern const struct command approve_command;
extern const struct command attest_command;
extern const struct command changes_command;
extern const struct command check_command;
extern const struct command check_command_command;
extern const struct command check_completion_command;
extern const struct command demo_command;
extern const struct command doctor_command;
extern const struct command explain_command;
extern const struct command help_command;
extern const struct command hook_command;
extern const struct command init_command;
extern const struct command install_command;
extern const struct command key_command;
extern const struct command log_command;
extern const struct command mcp_command;
extern const struct command policy_command;
extern const struct command profile_command;
extern const struct command reconcile_command;
extern const struct command repair_command;
extern const struct command review_command;
extern const struct command run_command;
extern const struct command sdd_command;
extern const struct command session_command;
extern const struct command shell_command;
extern const struct command status_command;
extern const struct command statusline_command;
extern const struct command task_command;
extern const struct command tdd_command;
extern const struct command ui_command;
extern const struct command uninstall_command;
extern const struct command verify_command;

const struct command_group command_groups[] = {
	{ "Set up", COMMANDS(&demo_command, &init_command, &policy_command, &install_command,
	                     &uninstall_command, &doctor_command) },
	{ "Checks", COMMANDS(&status_command, &check_command, &check_completion_command, &run_command) },
	{ "Side effects", COMMANDS(&explain_command, &check_command_command, &reconcile_command,
	                           &again_command, &approve_command) },
	{ "Review and proof", COMMANDS(&changes_command, &review_command, &key_command, &attest_command) },
	{ "Tasks", COMMANDS(&task_command, &tdd_command, &sdd_command) },
	{ "The ledger", COMMANDS(&log_command, &verify_command, &repair_command) },
	{ "Agents", COMMANDS(&agents_command, &session_command, &profile_command, &mcp_command) },
	{ "The workspace", COMMANDS(&ui_command, &shell_command, &statusline_command) },
	{ "Other", COMMANDS(&hook_command, &help_command) },
	{ 0 },
};
