#include "base/error.h"

#include "base/platform.h"

#include <bw/bw.h>
#include <stdlib.h>

const char *bw_version(void)
{
	return BW_VERSION;
}

int bw_program_path(char **path, bw_error **err)
{
	*path = NULL;
	SCOPE_ENTER(s, err);
	const char *own = platform_program(s);

	return scope_give(s, own ? 0 : fail_errno(s, "find", "the running program"), path, &own, err);
}

int bw_error_code(const bw_error *err)
{
	return err->code;
}

const char *bw_error_message(const bw_error *err)
{
	return err->message;
}

void bw_error_free(bw_error *err)
{
	if (!err || err->code == BW_ENOMEM)
		return;
	free(err->message);
	free(err);
}

void bw_free(void *text)
{
	free(text);
}
