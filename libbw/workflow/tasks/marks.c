#include "workflow/tasks/marks.h"

#include "base/text.h"
#include "workflow/tasks/vocabulary.h"

#include <ctype.h>

#define DECORATION " \t*_`"
#define LABELS "status|estado"

enum { LONGEST_STATUS = 24 };

static const struct {
	enum task_status status;
	int style;
	const char *words;
} statuses[] = {
	{ DONE, SIGN, "✅|✓|✔|✔\uFE0F|☑|☑\uFE0F" },
	{ DONE, ENGLISH, "done|completed|complete|finished|closed|verified|implemented|merged" },
	{ DONE, SPANISH,
	  "hecho|hecha|completado|completada|completo|completa|terminado|terminada|listo|lista|"
	  "finalizado|finalizada|cerrado|cerrada|verificado|verificada" },
	{ OPEN, SIGN, "⬜|☐|🔲|⏳|🚧|🔄|🟡" },
	{ OPEN, ENGLISH,
	  "pending|todo|to do|open|in progress|in_progress|in-progress|in review|wip|doing|blocked|"
	  "planned|not started|not done|partial" },
	{ OPEN, SPANISH,
	  "pendiente|en curso|en progreso|en proceso|por hacer|bloqueado|bloqueada|abierto|abierta" },
	{ DROPPED, ENGLISH, "dropped" },
	{ DROPPED, SPANISH, "descartada|descartado" },
};

static size_t separator_length(const char *text, bool prose)
{
	static const char *const marks[] = { " — ", " – ", " - ", " -- ", " · " };

	EACH_ROW(mark, marks)
		if (prose && *text == ' ' && str_starts(text, *mark))
			return strlen(*mark);
	return *text == '|';
}

spans fields_of(scope *s, const char *text, struct span line, bool prose)
{
	spans fields = { 0 };
	size_t from = line.from;

	for (size_t at = from; at < line.to;) {
		const char *code =
		        prose && text[at] == '`' ? memchr(text + at + 1, '`', line.to - at - 1) : NULL;
		size_t len = separator_length(text + at, prose);

		if (len) {
			PUSH(s, fields, (struct span){ from, at });
			from = at + len < line.to ? at + len : line.to;
		}
		at = len ? from : code ? (size_t)(code - text) + 1 : at + 1 + (text[at] == '\\');
	}
	PUSH(s, fields, (struct span){ from, line.to });
	return fields;
}

static size_t past_decoration(const char *text, size_t at)
{
	return at + strspn(text + at, DECORATION);
}

static struct mark word_at(const char *text, size_t from, size_t to)
{
	EACH_ROW(row, statuses) {
		struct span at = { from, from + (from < to ? leading_word(text + from, row->words) : 0) };

		if (at.to > from && at.to <= to)
			return (struct mark){ row->status, row->style, at, at };
	}
	return (struct mark){ 0 };
}

/* A sign and the word after it are one status, so that an edit leaves no half of it behind. */
static struct mark status_at(const char *text, size_t from, size_t to)
{
	struct mark mark = word_at(text, from, to);
	struct mark word = mark.style == SIGN ? word_at(text, mark.at.to + strspn(text + mark.at.to, " "), to)
	                                      : (struct mark){ 0 };

	word.at.from = word.whole.from = from;
	return word.status ? word : mark;
}

static struct mark mark_in_brackets(const char *text, size_t from, size_t to)
{
	size_t room = from >= to ? 0 : to - from < LONGEST_STATUS ? to - from : LONGEST_STATUS;
	const char *close = room && strchr("[(", text[from])
	                            ? memchr(text + from, text[from] == '[' ? ']' : ')', room)
	                            : NULL;

	if (!close)
		return (struct mark){ 0 };
	struct span inside = { from + 1, (size_t)(close - text) };
	size_t first = inside.from + strspn(text + inside.from, " ");
	struct mark mark = status_at(text, first, inside.to);
	bool box = *close == ']' &&
	           (first == inside.to || (strchr("xX~-/>!?", text[first]) &&
	                                   first + 1 + strspn(text + first + 1, " ") == inside.to));

	if (box)
		mark = (struct mark){ tolower(text[first]) == 'x' ? DONE
			              : text[first] == '-'        ? DROPPED
			                                          : OPEN,
			              BOX, inside };
	mark.whole = (struct span){ from, inside.to + 1 };
	return mark.at.to == inside.to ? mark : (struct mark){ 0 };
}

struct mark mark_leading(const char *text, struct span line)
{
	size_t from = line.from + strspn(text + line.from, "*_");

	return text[from] == '[' ? mark_in_brackets(text, from, line.to) : (struct mark){ 0 };
}

struct mark mark_in(const char *text, struct span field, bool known)
{
	size_t from = past_decoration(text, field.from), to = field.to;
	struct mark mark = text[from] == '[' ? mark_in_brackets(text, from, to) : status_at(text, from, to);
	size_t rest = mark.whole.to + strspn(text + mark.whole.to, DECORATION ".");

	if (mark.status && (known || rest >= to || strchr("(:,;", text[rest])))
		return mark;
	if (!known)
		return (struct mark){ 0 };
	while (to > from && strchr(DECORATION, text[to - 1]))
		to--;

	/* Words that we do not know never mean done. */
	struct span at = { from < to ? from : to, to };
	bool yes = at.to > at.from && leading_word(text + at.from, "x|yes|sí|si") == at.to - at.from;

	return (struct mark){ yes ? DONE : OPEN, ENGLISH, at, at };
}

/* "HTTP status: 429" is no label: a label does not go on from a word. */
static bool follows_word(const char *text, size_t from, size_t at)
{
	while (at > from && strchr(DECORATION, text[at - 1]))
		at--;
	return at > from && isalnum((unsigned char)text[at - 1]);
}

/* Where the value starts, if one of @p labels and a colon stand at @p at; otherwise 0. */
static size_t after_label(const char *text, size_t at, const char *labels)
{
	size_t len = leading_word(text + at, labels);
	size_t colon = len ? at + len + strspn(text + at + len, "*_") : at;

	return len && text[colon] == ':' ? colon + 1 : 0;
}

struct mark mark_labelled(const char *text, struct span line)
{
	bool code = false;

	for (size_t at = line.from; at < line.to; at++) {
		size_t value = code ? 0 : after_label(text, at, LABELS), end = value;

		code ^= text[at] == '`';
		if (!value || follows_word(text, line.from, at))
			continue;
		while (end < line.to && !strchr("\r\n;)", text[end]) && !separator_length(text + end, true) &&
		       !str_starts(text + end, " (") && !str_starts(text + end, ". ") &&
		       !str_starts(text + end, ", "))
			end++;

		struct mark mark = mark_in(text, (struct span){ value, end }, true);

		mark.whole.from = at;
		return mark;
	}
	return (struct mark){ 0 };
}

/* As in "T1 [pending] Words", "Words (done)", "✅ Words" and "T1: done". */
static struct mark mark_within(const char *text, struct span line)
{
	size_t first_word = line.from + strcspn(text + line.from, " \r\n");
	size_t second_word = first_word + strspn(text + first_word, " ");
	struct mark mark = word_at(text, line.from, line.to);

	if (mark.style == SIGN)
		return mark;
	for (size_t at = first_word + 1; at < line.to; at++) {
		if (text[at - 1] != ' ')
			continue;
		mark = text[at] & 0x80 ? status_at(text, at, line.to) : mark_in_brackets(text, at, line.to);
		if (mark.status && (at == second_word || past_decoration(text, mark.whole.to) >= line.to))
			return mark;
	}
	const char *colon =
	        first_word < line.to ? memchr(text + line.from, ':', first_word - line.from) : NULL;
	bool numbered =
	        colon && isdigit((unsigned char)text[line.from + strcspn(text + line.from, "0123456789:")]);

	return numbered ? mark_in(text, (struct span){ first_word, line.to }, false) : (struct mark){ 0 };
}

struct mark mark_beside(scope *s, const char *text, struct span line)
{
	spans fields = fields_of(s, text, line, true);
	struct mark mark = mark_labelled(text, line);

	/* A line that is only a status speaks of some other line. */
	if (mark.status && mark.whole.from == past_decoration(text, line.from))
		return (struct mark){ 0 };
	for (size_t i = fields.len; !mark.status && i-- > 1;)
		mark = mark_in(text, fields.at[i], false);
	mark = mark.status ? mark : mark_within(text, fields.at[0]);
	return mark.status || fields.len == 1 ? mark : mark_within(text, line);
}

const char *without_marks(scope *s, const char *text, const struct mark *mark)
{
	spans fields = fields_of(s, text, (struct span){ 0, strlen(text) }, true);
	buf kept = { 0 };

	EACH(field, fields) {
		size_t start = field->from + strspn(text + field->from, " ");
		size_t from = field == fields.at ? 0 : field[-1].to;
		bool holds = mark->status && mark->whole.from >= field->from && mark->whole.to <= field->to;
		bool introduces = holds && text[mark->whole.to] == ':';

		if (from && (after_label(text, start, LABELS "|" ASIDES) ||
		             (holds && mark->whole.from == start && !introduces)))
			continue;
		if (holds) {
			buf_add(s, &kept, text + from, mark->whole.from - from);
			from = mark->whole.to + introduces;
			from += from < field->to && text[from] == ' ';
		}
		buf_add(s, &kept, text + from, field->to - from);
	}
	return str_trim(s, buf_text(&kept));
}

const char *mark_doubt(scope *s, const char *text, const struct mark *mark)
{
	if (mark->style != ENGLISH || mark->status != OPEN || mark->at.to <= mark->at.from ||
	    status_at(text, mark->at.from, mark->at.to).status)
		return NULL;
	const char *word = str_lower(s, str_part(s, text + mark->at.from, mark->at.to - mark->at.from));
	strs usual = strs_split(s, "done pending dropped completed", " ");

	return str_fmt(s, "the status \"%s\" is unknown, so the task is open%s", text_brief(s, word, 40),
	               text_suggest(s, word, &usual));
}

const char *mark_text(const struct mark *mark, enum task_status status)
{
	static const char *const texts[][4] = {
		[NO_MARK] = { "", "[ ] ", "[x] ", "[-] " },
		[BOX] = { "", " ", "x", "-" },
		[SIGN] = { "", "⬜", "✅", "[-]" },
		[ENGLISH] = { "", "pending", "done", "dropped" },
		[SPANISH] = { "", "pendiente", "hecho", "descartada" },
	};

	return texts[mark->style][status];
}
