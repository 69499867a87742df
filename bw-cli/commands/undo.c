#include "base/path.h"
#include "base/text.h"
#include "command.h"
#include "document.h"
#include "output.h"
#include "views/parts.h"

static void view_points(const json_t *answer)
{
	if (!json_array_size(member(answer, "points")))
		say(PLAIN, "There are no restore points.");
	EACH_JSON(point, member(answer, "points")) {
		bool lost = json_array_size(member(point, "lost"));
		strs paths = js_strs(command_scope, member(point, lost ? "lost" : "paths"));

		put_mark(lost ? WARN : FAINT);
		put(STRONG, "%s  ", text_at(point, "id"));
		put_age(text_at(point, "at"));
		say(TYPED, "  %s", text_brief(command_scope, text_at(point, "command"), 100));
		say(PLAIN, "    %s %s",
		    lost                      ? "lost:"
		    : true_at(point, "ended") ? "holds:"
		                              : "its end was not seen; holds:",
		    text_some(command_scope, &paths));
	}
}

static void view_restored(const json_t *answer)
{
	if (!json_array_size(member(answer, "restored")))
		say(PLAIN, "All is already as %s has it.", text_at(answer, "point"));
	EACH_JSON(name, member(answer, "restored")) {
		put_mark(GOOD);
		say(PLAIN, "restored %s", json_string_value(name));
	}
	if (member(answer, "savedAs"))
		say(FAINT, "`bw undo %s` takes this back.", text_at(answer, "savedAs"));
}

int run_undo(const struct call *call)
{
	scope *s = call->s;
	const char *id = call->arg_count && str_starts(call->args[0], "rp_") && !strpbrk(call->args[0], "./")
	                         ? call->args[0]
	                         : NULL;
	strs paths = { 0 };

	if (option(call, "list") && (call->arg_count || option(call, "force")))
		return usage_error(call, "--list takes no id, path or --force");
	if (option(call, "list"))
		return report_answer(call, ASK(bw_undo_list, call->repo), view_points);
	for (int i = id != NULL; i < call->arg_count; i++)
		PUSH(s, paths,
		     path_join(s, path_real(s, path_parent(s, path_clean(s, call->args[i]))),
		               path_base(path_clean(s, call->args[i]))));
	return report_answer(call, ASK(bw_undo, call->repo, id, paths.at, option(call, "force") != NULL),
	                     view_restored);
}
