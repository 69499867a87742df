/* Every format reads every line, and gathers runs. The runs that prove real, and are inside no other, are
 * summed. */
#include "base/js.h"
#include "base/text.h"
#include "runners/formats.h"
#include "runners/output.h"
#include "runners/pattern.h"
#include "runners/runners.h"

#define NAMES_TEST (NAMES_PASS | NAMES_FAILURE | NAMES_SKIP)
#define DEEPEST_SUITE 16

struct mention {
	struct span name, file;
	enum count result;
};

struct report {
	const struct format *format;
	struct report *outer; /* An earlier run of this runner that has not ended. */
	unsigned said;        /* All that its lines said. */
	uint64_t lines_seen;  /* A line of the summary that comes again belongs to the next run. */
	size_t first, last;   /* The lines at which it began, and at which it was last counted. */
	int64_t counts[COUNTS];
	bool doubtful; /* Tests may have passed that it does not show. */
	VEC(struct mention) mentions;
};
typedef VEC(struct report *) reports;

struct suite {
	struct span name;
	size_t indent;
};

/* One format's progress through a stream. */
struct reader {
	const struct format *format;
	struct report *run;
	const char *section;
	struct span file;
	struct suite suites[DEEPEST_SUITE];
	size_t depth;
	bool named_last; /* The run's last mention may still be placed or dropped. */
	bool saw_start;
	int64_t promised; /* Test programs that started, less the reports. */
};

struct candidate {
	struct reader *reader;
	const struct line_format *line;
	struct byte_set needs;
};
typedef VEC(struct candidate) candidates;

struct reading {
	scope *s;
	candidates by_first_byte[256]; /* Filled as they are needed. */
	VEC(struct reader) readers;
	reports real; /* In the order in which they proved real. */
	size_t line;
	size_t unfinished; /* Runs that began and have no summary. */
};

static size_t span_length(struct span span)
{
	return span.start ? (size_t)(span.end - span.start) : 0;
}

static bool has_begun(const struct report *run)
{
	return run->said & (BEGINS | GOES_ON);
}

static bool is_real(const struct report *run)
{
	return (run->said & IS_OURS) || (has_begun(run) && (run->said & COUNTS_TESTS));
}

static struct report *run_of_line(struct reading *r, struct reader *reader, const struct line_format *line)
{
	struct report *run = reader->run, *outer = NULL;
	bool counted = run && (run->said & COUNTS_TESTS);
	bool ended = counted;

	if (counted && (line->says & COUNTS_TESTS))
		ended = (run->lines_seen >> (line - reader->format->lines) & 1) ||
		        (run->said & line->says & TELLS_PASSES) || run->format->counts_names;
	else if (line->says & FOLLOWS)
		ended = false;
	if (run && !ended && !(line->says & BEGINS))
		return run;
	if (run)
		outer = !counted && has_begun(run) ? run : run->outer;
	reader->file = (struct span){ 0 };
	reader->named_last = false;
	if (outer && !(line->says & BEGINS))
		return reader->run = outer;
	return reader->run = COPY(r->s, (struct report){ reader->format, outer, .first = r->line });
}

/* Leaves the suites that a line at this indentation is not in. True if the line only closes one. */
static bool leave_suites(struct reader *reader, struct span name, size_t indent)
{
	bool closes = false;

	while (reader->depth && reader->suites[reader->depth - 1].indent >= indent) {
		struct span suite = reader->suites[--reader->depth].name;

		closes = span_length(name) && span_length(suite) == span_length(name) &&
		         memcmp(suite.start, name.start, span_length(name)) == 0;
	}
	return closes;
}

static struct span name_in_suites(scope *s, const struct reader *reader, struct span title)
{
	buf name = { 0 };

	for (const struct suite *suite = reader->suites; suite < reader->suites + reader->depth; suite++) {
		buf_add(s, &name, suite->name.start,
		        span_length(suite->name) < 200 ? span_length(suite->name) : 200);
		buf_str(s, &name, reader->format->separator);
	}
	buf_add(s, &name, title.start, span_length(title));
	return (struct span){ name.at, name.at + name.len };
}

static void note_names(scope *s, struct reader *reader, unsigned says, const struct captures *found,
                       size_t indent)
{
	struct report *run = reader->run;

	if (says & NAMES_FILE) {
		reader->file = found->file;
		reader->depth = 0;
	}
	if (says & NAMES_SUITE) {
		leave_suites(reader, found->name, indent);
		if (reader->depth < DEEPEST_SUITE)
			reader->suites[reader->depth++] = (struct suite){ found->name, indent };
	}
	if (says & NAMES_TEST) {
		struct mention test = { found->name, found->file.start ? found->file : reader->file,
			                says & NAMES_PASS   ? PASSED
			                : says & NAMES_SKIP ? SKIPPED
			                                    : FAILED };
		bool closes_suite = leave_suites(reader, found->name, indent);

		if (says & IN_SUITES)
			test.name = name_in_suites(s, reader, test.name);
		reader->named_last = !closes_suite || (says & IN_SUITES);
		if (reader->named_last)
			PUSH(s, run->mentions, test);
	}
	if (reader->named_last && (says & (PLACES_LAST | DROPS_LAST))) {
		if (!LAST(run->mentions).file.start)
			LAST(run->mentions).file = found->file;
		reader->named_last = !(says & DROPS_LAST);
		run->mentions.len -= !reader->named_last;
	}
}

/* What the run printed while it was open is its tests' output, however much it looks like a report. */
static bool encloses(const struct report *run, const struct report *other)
{
	if ((run->said & WRAPS) && !(run->said & BEGINS))
		return true;
	if (has_begun(run))
		return other->last > run->first;
	/* A quiet run prints no beginning, so one that does is another's. */
	return other->format == run->format && (other->said & BEGINS) && run->counts[PASSED];
}

static void note_real(struct reading *r, struct report *run)
{
	while (r->real.len && encloses(run, LAST(r->real)))
		r->real.at[--r->real.len] = NULL;
	PUSH(r->s, r->real, run);
	r->unfinished -= has_begun(run);
	if (!(run->said & COUNTS_TESTS))
		return;
	/* Many runners mark a test alike, so the others have been gathering this run's names. */
	EACH(reader, r->readers)
		if (reader->run && !reader->format->counts_names && !has_begun(reader->run) &&
		    !(reader->run->said & (COUNTS_TESTS | IS_OURS))) {
			reader->run->mentions.len = 0;
			reader->named_last = false;
		}
}

static void take_line(struct reading *r, struct reader *reader, const struct line_format *line,
                      const struct captures *found, const char *text, size_t indent)
{
	reader->section = line->opens ? line->opens : reader->section;
	/* With `-q`, the first run begins at once, or after an empty line. */
	reader->saw_start |=
	        (line->says & STARTS_ALL) || ((line->says & BEGINS) && r->line < 2 && !reader->promised);
	reader->promised += (line->says & PROMISES) != 0;
	reader->promised -= (line->says & BEGINS) != 0;
	if ((line->says & (STARTS_ALL | PROMISES)) || (!line->says && !found->counts[FAILED]))
		return;
	struct report *run = run_of_line(r, reader, line);
	bool was_real = is_real(run);

	if (!has_begun(run) && !was_real && (line->says & (BEGINS | GOES_ON))) {
		run->first = r->line;
		r->unfinished++;
	}
	run->said |= was_real ? line->says & ~(unsigned)(BEGINS | GOES_ON) : line->says;
	for (int count = 0; count < COUNTS; count++)
		run->counts[count] +=
		        found->counts[count] + (line->adds && strchr(line->adds, COUNT_LETTERS[count]));
	if (line->says & (COUNTS_TESTS | IS_OURS)) {
		run->lines_seen |= UINT64_C(1) << (line - reader->format->lines);
		run->last = r->line;
		/* The first line may be what is left of `10 examples` or `1 passed, 2 skipped`. */
		run->doubtful |= found->unknown_count || (!r->line && *text >= '0' && *text <= '9') ||
		                 (run->format->often_empty && !reader->saw_start);
	}
	note_names(r->s, reader, line->says, found, indent);
	if (!was_real && is_real(run))
		note_real(r, run);
}

static const candidates *candidates_for(struct reading *r, char first)
{
	candidates *list = &r->by_first_byte[(unsigned char)first];

	if (list->len)
		return list;
	EACH(reader, r->readers)
		for (const struct line_format *line = reader->format->lines; line->pattern; line++)
			if (pattern_may_start(line->pattern, first))
				PUSH(r->s, *list,
				     (struct candidate){ reader, line, pattern_needs(line->pattern) });
	return list;
}

static void read_line(struct reading *r, const char *text, size_t indent)
{
	const candidates *list = candidates_for(r, *text);
	const struct reader *served = NULL;
	struct byte_set bytes = bytes_in(text);
	struct captures found;

	EACH(each, *list) {
		if (!bytes_include(bytes, each->needs) || each->reader == served ||
		    (each->line->under && !str_eq(each->line->under, each->reader->section)) ||
		    !pattern_matches(&found, each->line->pattern, text, indent))
			continue;
		served = each->reader;
		take_line(r, each->reader, each->line, &found, text, indent);
	}
}

static void read_stream(struct reading *r, const struct stream *stream)
{
	EACH(reader, r->readers)
		*reader = (struct reader){ reader->format };
	r->real.len = r->line = 0;
	for (size_t at = 0; at < stream->lines.len; r->line++) {
		const char *text = stream->lines.at + at;
		size_t indent = strspn(text, " \t");

		read_line(r, text + indent, indent);
		at += strlen(text) + 1;
	}
}

static const char *span_text(scope *s, struct span span)
{
	while (span_length(span) && span.end[-1] == ' ')
		span.end--;
	if (span_length(span) > 1 && str_starts(span.start, "- "))
		span.start += 2;
	return span_length(span) ? text_valid(s, span.start, span_length(span)) : NULL;
}

static const char *title_of(scope *s, const struct format *format, const char *name)
{
	size_t len = strcspn(name, str_or(format->parameters, ""));
	const char *title = name[len] && len ? str_part(s, name, len) : name;

	for (const char *next; format->separator && (next = strstr(title, format->separator)) &&
	                       next[strlen(format->separator)];)
		title = next + strlen(format->separator);
	return title;
}

/* The tests with this result, each once. A test is often named twice, and only once with its file. */
static test_names names_of(scope *s, const struct report *run, enum count result, json_t *places)
{
	test_names names = { 0 };

	EACH(mention, run->mentions) {
		if (mention->result != result)
			continue;
		const char *file = span_text(s, mention->file);
		const char *name = str_or(span_text(s, mention->name), file);

		if (!name)
			continue;
		size_t place = (size_t)js_int(places, name);
		const char *both = file ? str_fmt(s, "%s\n%s", name, file) : name;
		bool known = js_get(places, both);

		if (!known)
			js_put(s, places, both, js_integer(s, (int64_t)names.len + 1));
		if (place && names.at && !names.at[place - 1]->file) {
			names.at[place - 1]->file = file;
		} else if (!known) {
			js_put(s, places, name, js_integer(s, (int64_t)names.len + 1));
			PUSH(s, names,
			     COPY(s, (struct test_name){ name, file, title_of(s, run->format, name) }));
		}
	}
	return names;
}

static int64_t larger(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static void settle_counts(struct report *run)
{
	int64_t *counts = run->counts;

	if (run->format->counts_names)
		EACH(mention, run->mentions)
			counts[mention->result]++;
	if (!counts[PASSED] && !(run->said & SAYS_PASSED))
		counts[PASSED] = larger(0, counts[TOTAL] - counts[FAILED] - counts[SKIPPED]);
	counts[FAILED] = larger(counts[FAILED], larger(counts[BROKEN_FILES], (run->said & SAYS_FAILED) != 0));
	if (!(run->said & SAYS_PASSED))
		return;
	/* The failures were tried again, or were only a test's output. */
	run->doubtful |= counts[FAILED] > 0;
	counts[FAILED] = 0;
}

static void add_run(scope *s, struct test_summary *sum, const struct report *run)
{
	const int64_t *counts = run->counts;

	if (!sum->runner || (!sum->passed && !sum->failed && (counts[PASSED] || counts[FAILED])))
		sum->runner = run->format->runner;
	sum->passed += counts[PASSED];
	sum->failed += counts[FAILED];
	sum->skipped += counts[SKIPPED];
	sum->deselected += counts[DESELECTED];
	if (!run->mentions.len)
		return;
	json_t *passed = js_object(s, "");
	test_names passes = names_of(s, run, PASSED, passed);
	test_names failures = names_of(s, run, FAILED, js_object(s, ""));
	test_names skips = names_of(s, run, SKIPPED, js_object(s, ""));
	bool retried = (int64_t)failures.len > counts[FAILED];

	EACH_OF(test, passes)
		if (counts[PASSED])
			PUSH(s, sum->passes, test);
	EACH_OF(test, failures)
		if (counts[FAILED] && !(retried && js_get(passed, test->name)))
			PUSH(s, sum->failures, test);
	EACH_OF(test, skips)
		if (counts[SKIPPED])
			PUSH(s, sum->skips, test);
}

/* Returns whether the stream shows every test that passed in it. */
static bool add_stream(struct reading *r, struct test_summary *sum)
{
	strs hidden = { 0 }, hidden_anywhere = { 0 };
	bool shows_all = true;

	/* Where both show their beginning, encloses() has already dropped the one that is inside. */
	for (size_t i = 0; i < r->real.len; i++)
		if (r->real.at[i]->format->hides)
			strs_add_once(r->s, has_begun(r->real.at[i]) ? &hidden : &hidden_anywhere,
			              r->real.at[i]->format->hides);
	EACH(reader, r->readers)
		shows_all &= reader->promised <= 0;
	EACH(each, r->real) {
		struct report *run = *each;

		if (strs_has(&hidden_anywhere, run->format->runner) ||
		    (!has_begun(run) && strs_has(&hidden, run->format->runner)))
			continue;
		settle_counts(run);
		shows_all &= !run->doubtful && (run->said & TELLS_PASSES);
		add_run(r->s, sum, run);
	}
	return shows_all;
}

struct test_summary *runner_read_summary(scope *s, const char *output, size_t len)
{
	struct test_summary *sum = NEW(s, struct test_summary);
	struct reading r = { s };
	streams all = output_streams(s, output, len);
	bool shows_all = true;

	for (const struct format *format = runner_formats; format->runner; format++)
		PUSH(s, r.readers, (struct reader){ format });
	EACH(stream, all) {
		read_stream(&r, stream);
		/* A package with no report may use a runner that we do not know. */
		shows_all &= add_stream(&r, sum) && (r.real.len || stream == all.at);
	}
	/* To say that nothing ran takes a pass away, so it needs the whole picture. */
	return sum->passed || sum->failed || (sum->runner && shows_all && !r.unfinished) ? sum : NULL;
}
