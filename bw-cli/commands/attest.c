#include "command.h"
#include "views/parts.h"
#include "views/review.h"

#include <bw/workflow.h>

static void say_statement(const char *verb, const json_t *proof)
{
	put(GOOD, "%s", verb);
	say(PLAIN, " commit %.*s, tree %.*s", SHORT(text_at(proof, "commit")),
	    SHORT(text_at(proof, member(proof, "checkedTree") ? "checkedTree" : "tree")));
	view_passes(member(proof, "checks"));
	if (member(proof, "review"))
		say(PLAIN, "  Review %s: %s, %s risk", text_at(proof, "review.id"),
		    text_at(proof, "review.state"), text_at(proof, "review.risk"));
	size_t tasks = json_array_size(member(proof, "tasks"));

	if (tasks)
		say(PLAIN, "  %zu task%s proved", tasks, plural((long long)tasks));
	if (member(proof, "signer") && !text_is(proof, "signer", text_at(proof, "public")))
		say(FAINT, "  Signed by %s, %s", text_at(proof, "signer"), text_at(proof, "public"));
	else
		say(FAINT, "  Signed by %s", text_at(proof, "public"));
	if (json_array_size(member(proof, "counted")))
		say(PLAIN, "  The policy trusts this key, so fresh here: %s",
		    texts_joined(member(proof, "counted"), ", "));
	say_lines(WARN, 2, text_at(proof, "warning"));
}

static void view_signed(const json_t *proof)
{
	say_statement("Attested", proof);
	end_line();
	say_step("git push origin refs/notes/bw", "share it");
}

static void view_verified(const json_t *proof)
{
	if (true_at(proof, "ok")) {
		say_statement("Verified", proof);
		return;
	}
	put(BAD, "NOT verified");
	say(PLAIN, ": commit %.*s: %s", SHORT(text_at(proof, "commit")), text_at(proof, "reason"));
}

int run_attest(const struct call *call)
{
	const char *keys = option(call, "keys");
	bool verify = str_eq(call->args[0], call->line.command->open_operand);

	if (verify && !keys)
		return usage_error(call, "add --keys FILE, with one trusted public key on each line.");
	if (!verify && (keys || call->arg_count > 1))
		return usage_error(call, "signing takes one revision and no --keys. Did you mean 'verify'?");
	if (verify)
		return report_verdict(call, ASK(bw_attest_verify, call->repo, call->args[1], keys),
		                      view_verified);
	return report_answer(call, ASK(bw_attest, call->repo, call->args[0]), view_signed);
}
