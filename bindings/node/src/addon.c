/* What the addon exports. */
#include "addon.h"

NAPI_MODULE_INIT()
{
	const napi_property_descriptor members[] = {
		{ .utf8name = "start", .method = job_start },
		{ .utf8name = "answer", .method = job_answer },
		{ .utf8name = "close", .method = handle_close },
		{ .utf8name = "version", .value = value_text(env, bw_version()) },
	};

	napi_define_properties(env, exports, sizeof(members) / sizeof(*members), members);
	return exports;
}
