#include "line.h"

int run_check_command(const struct call *call)
{
	return judge_line(call, print_json);
}
