/*
 * What every hook executable shares. A host supplies tables of its events and its tools, and one
 * function, which completes hook->event and calls hook_respond().
 */
#ifndef BW_HOOK_H
#define BW_HOOK_H

#include <bw/bw.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* In some hosts a send-back comes round again as a prompt. It starts with this there. */
#define SEND_BACK_MARK "[bw sent this back] "

#define HOOK_AUTO(fn) __attribute__((cleanup(fn)))

static inline void hook_drop_json(json_t **json)
{
	json_decref(*json);
}

/* One event of a host. */
struct hook_event {
	const char *name;
	bw_event_type type;
	int seconds; /* When the hook gives up. Keep it under the timeout that the host is given. */
};

struct hook {
	const char *name; /* The host's word for the event. */
	json_t *payload;
	const json_t *input; /* A tool's arguments. */
	bw_event event;      /* Arrives with the fields that all hosts spell alike. Strings are borrowed. */
	const char *warning; /* For the person, beside the verdict's own notice. */
	json_t *kept;
	const char **paths;
	size_t path_count, path_room;
};

/* A shell or edit tool of a host, and the names of its arguments. */
struct hook_tool {
	const char *name;
	const char *key; /* The command, or the file. */
	bw_tool kind;
	bool watches;           /* It always returns before the command ends. */
	const char *dir;        /* Optional: where the command starts. */
	const char *background; /* Optional: true if the tool returns before the command ends. */
	/* Optional: calls hook_writes() for each file that the value at `key` stands for. */
	void (*read)(struct hook *hook, const char *value);
};

struct hook_host {
	const char *name;
	const struct hook_event *events; /* Ended by a row without a name. */
	const struct hook_tool *tools;   /* Likewise. */
	const char *const *readers;      /* Tools that change no file, ended by NULL. The rest go by name. */
	void (*handle)(struct hook *hook);
	const char *pid_variable; /* Holds the host's process id. NULL selects BW_HOST_PID. */
	/* Optional: rewrites hook->payload with the keys that Claude Code defined, which the rest reads. */
	void (*respell)(struct hook *hook);
	/* Optional: other hosts that run this one's hooks, ended by NULL. */
	const struct hook_host *const *guests;
	bool (*has_sent)(const json_t *payload); /* How a guest knows a payload of its own. */
};

/* hook.c */

/*
 * The whole of main(). A registration should pass the event's name as the only argument, so that
 * even an unreadable payload fails in the way that suits the event.
 */
int hook_main(const struct hook_host *host, int argc, char **argv);

/* The gate's verdict on hook->event. Fails the hook if there is none. */
bw_verdict *hook_decide(struct hook *hook);

/* Whether @path, which may be NULL, is the prelude of this or another copy of bw. */
bool hook_is_prelude(const char *path);

/* Whether the event is a prompt that holds SEND_BACK_MARK, and so starts no new turn. */
bool hook_is_send_back(const struct hook *hook);

/* The verdict's notice and the hook's own warning, or NULL. */
const char *hook_notice(struct hook *hook, const bw_verdict *verdict);

/* Print hook_decide()'s verdict with hook_answer(). */
void hook_respond(struct hook *hook);

/* tool.c */

/* Describe the payload's tool call in the event. Fails the hook if a listed tool lacks its argument. */
void hook_read_tool(struct hook *hook, const struct hook_host *host);

/*
 * For a @name that joins an MCP server's to its tool's with @joint: the JSON string mcp__SERVER__TOOL, or
 * mcp_NAME if it has several and so does not tell where the server's name ends.
 */
json_t *hook_mcp_name(const char *name, char joint);

/* Make the event an edit of the files in @patch, which is in the format of `apply_patch`. */
void hook_read_patch(struct hook *hook, const char *patch);

/* Make the event an edit, and add @path to its files. */
void hook_writes(struct hook *hook, const char *path);
/* The same in a host that expands a leading `~`. */
void hook_writes_from_home(struct hook *hook, const char *path);

/* Take over the JSON string @text and return its value. NULL fails the hook. */
const char *hook_keep(struct hook *hook, json_t *text);

/* @path, made absolute against the event's cwd. */
const char *hook_resolve(struct hook *hook, const char *path);

/* The call ended with @code, or without any. */
void hook_exited(bw_event *event, int code);
void hook_ended(bw_event *event, const char *detail);

/* stranger.c */

/*
 * For a call of a tool that is not in the host's table: fail the hook if its arguments hold a side effect or
 * name a guarded file, and set a warning if they hold any other command or file.
 */
void hook_mind_stranger(struct hook *hook);

/* failure.c */

/*
 * From here on, a crash or the passing of @seconds ends the hook as hook_fail() does. @event is read
 * at that moment; while its type is 0, it counts as a tool call.
 */
void hook_watch(const bw_event *event, int seconds);

/*
 * End the hook without a verdict: refuse a tool call, send back a turn's first Stop, and otherwise
 * only warn the person. @why must be safe to print.
 */
_Noreturn void hook_fail(const char *why);

/* payload.c */

/* Standard input, cut short if it is over the limit. Free the text. */
char *hook_read(size_t *len);

/* Copy the event's name out of a payload that may not parse. Empty if it has none. */
void hook_sniff(char *name, size_t size, const char *text, size_t len);

/* Parse JSON as JavaScript writes it, mending @text in place. NULL if it is not JSON. */
json_t *hook_parse(char *text, size_t len, json_error_t *why);

/* hook_parse() for what hook_read() gave. Fails the hook unless that is one whole object. */
json_t *hook_payload(char *text, size_t len);

/* The string at @key, or NULL if there is none, it is empty or a NUL would cut it short. */
const char *hook_text(const json_t *object, const char *key);

/* The value at a @path such as "message.parts.0.text", or NULL. Either argument may be NULL. */
json_t *hook_at(const json_t *root, const char *path);

/* Give the value at @path the name @key too, if there is one. */
void hook_alias(json_t *payload, const char *key, const char *path);

/* Whether the string at @key is @want. */
bool hook_is(const json_t *object, const char *key, const char *want);

/* What follows @prefix in @text, or NULL if @text is NULL or starts otherwise. */
const char *hook_after(const char *text, const char *prefix);

/* Read the exit code that @text starts with. Returns what follows it, or NULL if there is none. */
const char *hook_exit_code(int *code, const char *text);

/* answer.c */

/* Print @answer, unless it is empty, and release it. NULL, as after a failed json_pack(), fails the hook. */
void hook_print(json_t *answer);

/* Answer with no decision: @context for the agent and @notice for the person. Either may be NULL. */
void hook_tell(const struct hook *hook, const char *context, const char *notice);

/* Print @verdict in the form that Claude Code defined and other hosts took up. Never says "allow". */
void hook_answer(struct hook *hook, const bw_verdict *verdict);

/* transcript.c */

/*
 * Call @visit for each record of a JSON Lines file whose text holds @needle. Reads a line at a time
 * and parses only those. A file or line that cannot be read is passed over, and so is a NULL @path.
 */
void hook_scan(const char *path, const char *needle, void (*visit)(const json_t *record, void *arg),
               void *arg);

/* Open a regular file to read it, or give NULL. */
FILE *hook_open(const char *path);

/* The JSON in a regular file, or NULL. */
json_t *hook_load(const char *path);

/* usage.c */

/* How a host's transcript states what a reply used. All but the first two are paths for hook_at(). */
struct hook_usage {
	const char *type;   /* Of the records to read. */
	const char *needle; /* As for hook_scan(). */
	const char *id;     /* Of the records that share it, the last counts. NULL suits a running total. */
	const char *model, *effort;
	const char *tokens[4]; /* Added up. */
};

/* Add the transcript's tokens to the event, and take the last model and effort that it names. */
void hook_read_usage(struct hook *hook, const char *transcript, const struct hook_usage *fields);

/* Take the hand-off from @path in the first record of the type "user" whose text holds @needle. */
void hook_read_hand_off(struct hook *hook, const char *transcript, const char *needle, const char *path);

#endif
