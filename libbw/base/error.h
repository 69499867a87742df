/* The layout of bw_error, which both libraries make and libbw releases. */
#ifndef BW_BASE_ERROR_H
#define BW_BASE_ERROR_H

#include <bw/error.h>

struct bw_error {
	int code;
	char *message;
};

/** Never NULL: without memory it is a shared BW_ENOMEM, which must not be freed. */
bw_error *error_new(int code, const char *message);

#endif
