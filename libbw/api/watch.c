#include "gate/watch.h"

#include "api/handles.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/host.h"
#include "base/path.h"
#include "gate/patience.h"

enum { DEADLINE = 100 * SECOND };

struct bw_watch {
	struct gate gate;
	struct watch watch;
	bw_watch_need need;
	const char *reason;
};

static int begin(bw_watch **out, scope *s, const char *const *argv, const char *dir, unsigned what, long pid)
{
	if (!argv || !*argv || !dir)
		return fail(s, BW_EINVAL, "give a command and its folder");
	bw_watch *handle = COPY(s, (bw_watch){ { s,
	                                         { .type = BW_EVENT_BEFORE_TOOL,
	                                           .cannot_ask = true,
	                                           .host = "cli",
	                                           .cwd = path_real(s, dir),
	                                           .pid = pid,
	                                           .tool = BW_TOOL_SHELL },
	                                         .watching = true } });

	s->deadline = clock_ticks() + DEADLINE;
	s->patience = HOOK_PATIENCE;
	handle->need = watch_begin(&handle->gate, &handle->watch, argv, what);
	handle->reason = handle->need == BW_WATCH_REFUSE ? verdict_text(s, &handle->gate.reasons) : NULL;
	*out = handle;
	return 0;
}

int bw_watch_begin(bw_watch **out, const char *const *argv, const char *dir, unsigned what, long pid,
                   bw_error **err)
{
	GIVE_HANDLE(out, err, begin(out, s, argv, dir, what, pid));
}

bw_watch_need bw_watch_needs(const bw_watch *watch)
{
	return watch->need;
}

const char *bw_watch_reason(const bw_watch *watch)
{
	return watch->reason;
}

/* It goes on in the handle's own scope, whose lists it adds to. */
int bw_watch_end(bw_watch *watch, int exit_code, const char *output, size_t len, bw_error **err)
{
	scope *s = watch->gate.s;
	volatile int code = BW_ENOMEM;

	s->deadline = clock_ticks() + DEADLINE;
	s->waited = 0;
	if (!setjmp(s->escape))
		code = watch->need > BW_WATCH_NOTHING
		               ? watch_end(&watch->gate, &watch->watch, exit_code, output ? output : "",
		                           output ? len : 0)
		               : fail(s, BW_EINVAL, "there is no command to record the end of");
	watch->need = watch->need ? BW_WATCH_NOTHING : watch->need;
	if (code < 0 && err)
		*err = error_new(code, s->message);
	return code;
}

void bw_watch_free(bw_watch *watch)
{
	if (!watch)
		return;
	watch_abandon(&watch->watch);
	scope_free(watch->gate.s);
}

int bw_watch_prelude(char **path, bw_error **err)
{
	*path = NULL;
	SCOPE_ENTER(s, err);
	const char *found = installed_file(s, install_share_dir, "prelude.sh");

	return scope_give(s,
	                  found && path_exists(found)
	                          ? 0
	                          : fail(s, BW_ENOTFOUND, "the prelude is not installed; install bw again"),
	                  path, &found, err);
}
