#include "workflow/words.h"

#include <ctype.h>
#include <strings.h>

#define DECORATION " \t*_`"

static const struct {
	enum part part;
	const char *names; /* The first row that matches decides. */
} headings[] = {
	{ PART_ASIDE,
	  "acceptance|criterios|criteria|checks|definition of done|verification plan|specs|spec|out of scope|"
	  "non-goals|fuera de alcance|constraints|restricciones|decisions|decisiones|log|notes|notas|risks" },
	{ PART_OBJECTIVE, "objective|objectives|goal|goals|objetivo|objetivos|meta" },
	{ PART_SCOPE, "scope|in scope|authorized scope|alcance|allowed edit surfaces" },
	{ PART_TASKS,
	  "tasks|task list|task checklist|tareas|lista de tareas|checklist|todo|to do|implementation tasks" },
	{ PART_EVIDENCE, "evidence|verification|evidencia|evidencias|verificación|verificaciÓn" },
	{ PART_PROGRESS, "progress|progreso|avance" },
	{ PART_NEXT, "next step|next steps|next|siguiente paso|siguientes pasos|próximo paso|próximos "
	             "pasos|prÓximo paso" },
	{ PART_CHANGES, "accepted changes|cambios aceptados" },
};

static const struct {
	enum standing standing;
	int style;
	const char *words;
} statuses[] = {
	{ DONE, ENGLISH, "done|completed|complete|finished|closed|[x]|✅|✓|✔" },
	{ DONE, SPANISH,
	  "hecho|hecha|completado|completada|completo|completa|terminado|terminada|listo|lista|"
	  "finalizado|finalizada|cerrado|cerrada" },
	{ OPEN, ENGLISH,
	  "pending|todo|to do|open|in progress|in_progress|in-progress|in review|wip|doing|blocked|"
	  "planned|not started|not done|partial|[ ]|[~]|⬜|⏳" },
	{ OPEN, SPANISH,
	  "pendiente|en curso|en progreso|en proceso|por hacer|bloqueado|bloqueada|abierto|abierta" },
	{ DROPPED, ENGLISH, "dropped|[-]" },
	{ DROPPED, SPANISH, "descartada|descartado" },
};

/* The length of the longest of the `|`-separated @p words that @p text starts with, as a whole word. */
static size_t leading(const char *text, const char *words)
{
	size_t best = 0;

	for (size_t len; *words; words += len + (words[len] == '|')) {
		len = strcspn(words, "|");
		if (len > best && strncasecmp(text, words, len) == 0 && !isalnum((unsigned char)text[len]))
			best = len;
	}
	return best;
}

enum part part_named(scope *s, const char *heading, bool exactly)
{
	const char *name = str_trim(s, heading);

	/* Past any number or emoji. */
	while (*name && !isalpha((unsigned char)*name))
		name++;
	EACH_ROW(row, headings) {
		size_t len = leading(name, row->names);

		if (len &&
		    (!exactly || !name[len + strspn(name + len, ": ")] || str_starts(name + len, " (")))
			return row->part;
	}
	return PART_OTHER;
}

bool names_status(scope *s, const char *heading)
{
	return str_among(str_lower(s, heading), "status state done estado hecho");
}

struct mark mark_in(const char *text, struct span field, bool known)
{
	size_t from = field.from + strspn(text + field.from, DECORATION);

	EACH_ROW(row, statuses) {
		size_t len = from < field.to ? leading(text + from, row->words) : 0;
		size_t rest = from + len + strspn(text + from + len, DECORATION ".");

		if (len && from + len <= field.to && (known || rest >= field.to || text[rest] == '('))
			return (struct mark){ row->standing, row->style, { from, from + len } };
	}
	if (!known)
		return (struct mark){ 0 };
	/* Words that we do not know never mean done. */
	size_t to = field.to;

	while (to > from && strchr(DECORATION, text[to - 1]))
		to--;
	return (struct mark){ OPEN, ENGLISH, { from < to ? from : to, to } };
}

struct mark mark_labelled(const char *text, struct span line)
{
	for (size_t at = line.from; at < line.to; at++) {
		size_t len = at == line.from || !isalnum((unsigned char)text[at - 1])
		                     ? leading(text + at, "status|estado")
		                     : 0;
		size_t colon = at + len + strspn(text + at + len, "*_");

		if (len && text[colon] == ':')
			return mark_in(
			        text,
			        (struct span){ colon + 1, colon + 1 + strcspn(text + colon + 1, "|\r\n") },
			        true);
	}
	return (struct mark){ 0 };
}

struct mark mark_of_box(const char *text)
{
	if (text[0] != '[' || !text[1] || text[2] != ']' || !strchr(" xX~-/>!?", text[1]))
		return (struct mark){ 0 };
	return (struct mark){ tolower(text[1]) == 'x' ? DONE : text[1] == '-' ? DROPPED : OPEN, BOX };
}

const char *mark_text(const struct mark *mark, enum standing standing)
{
	static const char *const texts[][4] = {
		[NO_MARK] = { "", "[ ] ", "[x] ", "[-] " },
		[BOX] = { "", " ", "x", "-" },
		[ENGLISH] = { "", "pending", "done", "dropped" },
		[SPANISH] = { "", "pendiente", "hecho", "descartada" },
	};

	return texts[mark->style][standing];
}

static const char *past_separator(const char *text)
{
	for (const char *before = NULL; before != text;) {
		before = text;
		text += strspn(text, " .:)|");
		text = str_or(str_after(text, "- "),
		              str_or(str_after(text, "—"), str_or(str_after(text, "–"), text)));
	}
	return text;
}

const char *id_take(scope *s, const char **text)
{
	const char *start = *text + (**text == '`'), *at = start;
	bool capitals = true;

	for (; isalpha((unsigned char)*at) || (at > start && *at == '-'); at++)
		capitals &= !islower((unsigned char)*at);
	size_t letters = (size_t)(at - start);

	if (!isdigit((unsigned char)*at) || letters > 24)
		return NULL;
	while (isdigit((unsigned char)*at) || (strchr(".-", *at) && *at && isdigit((unsigned char)at[1])))
		at++;
	at += letters && islower((unsigned char)*at) && !isalpha((unsigned char)at[1]);

	const char *end = at + (*at == '`'), *rest = past_separator(end);
	bool set_off = !*rest || rest > end + 1 || (rest > end && *end != ' ');
	bool like_id = letters ? capitals || letters == 1 || start[letters - 1] == '-'
	                       : memchr(start, '.', (size_t)(at - start)) || isupper((unsigned char)*rest);

	if ((rest == end && *rest) || !(set_off || like_id))
		return NULL;
	*text = rest;
	return str_part(s, start, (size_t)(at - start));
}

bool excludes(scope *s, const char *text)
{
	return leading(str_trim(s, text),
	               "out|not|no|never|don't|do not|must not|exclude|excluded|excludes|except|"
	               "constraint|constraints|keep|leave|fuera|excluido|excluye|nunca|sin");
}
