/* C values as JavaScript's. */
#include "addon.h"

#include <stdlib.h>

napi_value value_text(napi_env env, const char *text)
{
	napi_value value = NULL;

	if (text)
		napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value);
	else
		napi_get_null(env, &value);
	return value;
}

napi_value value_number(napi_env env, int number)
{
	napi_value value = NULL;

	napi_create_int32(env, number, &value);
	return value;
}

static void collect(napi_env env, void *data, void *hint)
{
	struct handle *handle = data;

	(void)env, (void)hint;
	handle->release(handle->object);
	free(handle);
}

napi_value value_handle(napi_env env, void *object, void (*release)(void *object))
{
	struct handle *handle = malloc(sizeof(*handle));
	napi_value value;

	if (handle) {
		*handle = (struct handle){ object, release };
		if (napi_create_external(env, handle, collect, NULL, &value) == napi_ok)
			return value;
	}
	release(object);
	free(handle);
	return NULL;
}

napi_value handle_close(napi_env env, napi_callback_info info)
{
	size_t count = 1;
	napi_value value;
	void *data;

	if (napi_get_cb_info(env, info, &count, &value, NULL, NULL) == napi_ok &&
	    napi_get_value_external(env, value, &data) == napi_ok) {
		struct handle *handle = data;

		handle->release(handle->object);
		handle->object = NULL;
	}
	return NULL;
}
