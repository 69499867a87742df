/* bw-hook-watch all|effects PID PROGRAM [ARGUMENT...]: the half of the watcher that knows libbw. See watch.h.
 */
#include "watch.h"

#include <bw/bw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool receive(void *into, size_t len)
{
	return !len || recv(STDIN_FILENO, into, len, MSG_WAITALL) == (ssize_t)len;
}

static void carry_on(int number)
{
	(void)number;
}

int main(int argc, char **argv)
{
	static char output[OUTPUT_KEPT];
	struct watch_end end;
	bw_watch *watch;

	if (argc < 4) {
		fputs("bw-hook-watch is started by bw-watch, not by hand.\n", stderr);
		return 1;
	}
	/* Our arguments hold the command's, so `pkill -f` finds us too. We end when the watcher does. */
	sigaction(SIGTERM, &(struct sigaction){ .sa_handler = carry_on, .sa_flags = SA_RESTART }, NULL);
	sigaction(SIGINT, &(struct sigaction){ .sa_handler = carry_on, .sa_flags = SA_RESTART }, NULL);

	unsigned what = BW_WATCH_EFFECTS | (strcmp(argv[1], "all") ? 0 : BW_WATCH_CHECKS);

	if (bw_watch_begin(&watch, (const char *const *)argv + 3, ".", what, strtol(argv[2], NULL, 10),
	                   NULL) < 0)
		return 1;
	bw_watch_need need = bw_watch_needs(watch);

	dprintf(STDIN_FILENO, "%c%s%s", need, need ? "" : bw_watch_reason(watch), need ? "" : "\n");
	/* A watcher that was killed reports nothing, and the hook after the call is left to it. */
	if (need > BW_WATCH_NOTHING && receive(&end, sizeof(end)) && end.output_len >= 0 &&
	    end.output_len <= OUTPUT_KEPT && receive(output, (size_t)end.output_len))
		bw_watch_end(watch, end.exit_code, output, (size_t)end.output_len, NULL);
	bw_watch_free(watch);
	return 0;
}
