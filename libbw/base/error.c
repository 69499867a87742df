#include "base/error.h"

#include <bw/text.h>
#include <stdlib.h>
#include <string.h>

bw_error *error_new(int code, const char *message)
{
	static const struct bw_error no_memory = { BW_ENOMEM, "out of memory" };
	bw_error *error = code == BW_ENOMEM ? NULL : malloc(sizeof(*error));

	if (error)
		*error = (bw_error){ code, bw_text_printable(message, strlen(message), 1) };
	if (error && error->message)
		return error;
	free(error);
	return (bw_error *)&no_memory;
}
