#include "doctor/findings.h"

#include "command.h"
#include "document.h"

static const char *const statuses[] = { [FINE] = "ok", [WARNING] = "warning", [FAILURE] = "failure" };

void found(json_t *findings, enum level level, const char *name, const char *fix, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO(free_text) char *detail = text_vformat(format, args);
	va_end(args);

	json_array_append_new(findings, must(json_pack("{s:s, s:s, s:o, s:o}", "name", name, "status",
	                                               statuses[level], "detail", json_text(detail), "fix",
	                                               fix ? json_text(fix) : json_null())));
}

enum level level_of(const json_t *finding)
{
	if (text_is(finding, "status", statuses[FINE]))
		return FINE;
	return text_is(finding, "status", statuses[WARNING]) ? WARNING : FAILURE;
}
