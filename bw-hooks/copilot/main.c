/* bw-hook-copilot. The work is in hook.c, which bw-hook-claude needs too. */
#include "copilot.h"

int main(int argc, char **argv)
{
	return hook_main(&copilot_hook, argc, argv);
}
