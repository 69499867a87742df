#include "views/profile.h"

#include "command.h"
#include "views/parts.h"

static void put_use(const json_t *answer, const char *name)
{
	bool leads = text_is(answer, "chosen.orchestrator.name", name);
	bool works = text_is(answer, "chosen.workers.name", name);

	if (leads || works)
		put(GOOD, "  in force%s",
		    leads == works ? ""
		    : leads        ? " for the orchestrator"
		                   : " for the workers");
}

void view_profiles(const json_t *answer)
{
	EACH_JSON(profile, member(answer, "profiles")) {
		put(STRONG, "%s", text_at(profile, "name"));
		put_use(answer, text_at(profile, "name"));
		end_line();
	}
}

static void view_roles(const json_t *roles)
{
	const char *name;
	json_t *role;

	json_object_foreach((json_t *)roles, name, role) {
		put(PLAIN, "  %-14s", name);
		put(member(role, "model") ? PLAIN : FAINT, "%s",
		    member(role, "model") ? text_at(role, "model") : "the host's own model");
		if (member(role, "effort"))
			put(PLAIN, ", effort %s", text_at(role, "effort"));
		end_line();
	}
}

void view_profile(const json_t *profile)
{
	const char *host;
	json_t *roles;

	say(PLAIN, "  %-14s%s", "persona", text_at(profile, "persona"));
	say(PLAIN, "  %-14s%s", "routing note", true_at(profile, "routing") ? "on" : "off");
	view_roles(member(profile, "roles"));
	json_object_foreach(member(profile, "hosts"), host, roles) {
		const char *title = str_fmt(command_scope, "In %s", host);

		heading(title);
		view_roles(roles);
	}
}

static void say_choice(const char *half, const json_t *choice)
{
	put(PLAIN, "%s: ", half);
	put(STRONG, "%s", text_at(choice, "name"));
	say(FAINT, "%s",
	    text_is(choice, "origin", "repository") ? ", chosen for this repository"
	    : text_is(choice, "origin", "user")     ? ", chosen for all your repositories"
	                                            : "");
}

void view_in_force(const json_t *answer)
{
	const json_t *leader = member(answer, "chosen.orchestrator"),
	             *workers = member(answer, "chosen.workers");

	if (json_equal(leader, workers)) {
		say_choice(json_is_false(member(answer, "gated")) ? "Chosen" : "In force", leader);
	} else {
		say_choice("Orchestrator", leader);
		say_choice("Workers", workers);
	}
	view_profile(member(answer, "inForce"));
	if (json_is_false(member(answer, "gated")))
		say(WARN, "No host has the gate here, so this has no effect yet. `bw install` puts it in.");
}

static void say_left_out(json_t *left_out)
{
	json_t *settings = js_array(command_scope);
	const char *setting;
	json_t *yes;

	json_object_foreach(left_out, setting, yes)
		js_add(command_scope, settings, js_text(command_scope, setting));

	const char *list = texts_joined(settings, ", ");
	const char *sentence = str_fmt(command_scope, "It has no setting for %s.", list);

	if (*list)
		say_lines(WARN, 2, sentence);
}

void view_reached(const json_t *reached)
{
	const char *name;
	json_t *host;

	if (json_object_size(reached))
		end_line();
	json_object_foreach((json_t *)reached, name, host) {
		put_mark(GOOD);
		say(PLAIN, "%s has it from its next session.", text_at(host, "title"));
		say_left_out(member(host, "leftOut"));
	}
}
