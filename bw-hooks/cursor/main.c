/* bw-hook-cursor. The work is in hook.c, which bw-hook-claude needs too. */
#include "cursor.h"

int main(int argc, char **argv)
{
	return hook_main(&cursor_hook, argc, argv);
}
