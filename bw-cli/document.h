/* Reading the library's JSON answers, and printing JSON. A missing member reads as empty, zero or false. */
#ifndef CLI_DOCUMENT_H
#define CLI_DOCUMENT_H

#include "base/js.h"
#include "command.h"
#include "terminal.h"

/* Parse an answer of the library. */
json_t *parse_answer(const char *json);

/* The same for a list of actions, which this releases. */
json_t *take_effects(bw_effects *effects);

/* The member at @path, which is a key or keys joined by dots; NULL if it is missing or null. */
json_t *member(const json_t *object, const char *path);
const char *text_at(const json_t *object, const char *path);
long long number_at(const json_t *object, const char *path);
bool true_at(const json_t *object, const char *path);
bool text_is(const json_t *object, const char *path, const char *expected);

/* The strings of @array with @separator between them. */
const char *texts_joined(const json_t *array, const char *separator);

/* A string as it is, and any other value as JSON on one line. */
const char *value_text(const json_t *value);

/* Print indented by two. Whatever could act on a terminal is escaped, and reads back the same. */
void print_json(const json_t *value);

/* Print valid JSON text as it stands, with the same care. The line is left open. */
void print_json_text(const char *json, size_t len);

typedef void view_fn(const json_t *answer);

/* Where a library function that gives JSON leaves its answer or its error. Zero it. */
struct json_reply {
	char *json;
	bw_error *err;
};

/*
 * Call a library function that gives JSON, with the arguments between its output and its error.
 * Gives the parsed answer, or NULL, and then failure_message() says why.
 */
#define ASK(function, ...)                                                                                   \
	({                                                                                                   \
		struct json_reply reply_ = { 0 };                                                            \
		WITH_PROGRESS(function(&reply_.json, ##__VA_ARGS__, &reply_.err));                           \
		answer_in(&reply_);                                                                          \
	})
json_t *answer_in(struct json_reply *reply);
const char *failure_message(void);

/* Report what ASK() gave, which may be a failure. Returns the exit code. */
int report_answer(const struct call *call, const json_t *answer, view_fn *view);

/* The same, but the exit code is EXIT_NO unless the answer's `ok` is true. */
int report_verdict(const struct call *call, const json_t *answer, view_fn *view);

#endif
