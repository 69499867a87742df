#include "workflow/tasks/vocabulary.h"

#include <ctype.h>
#include <strings.h>

enum { LONGEST_ID = 32 };

/* The first row that matches decides. Accents are left out. */
static const struct {
	enum part part;
	const char *names;
} headings[] = {
	{ PART_EVIDENCE, "evidence|verification evidence|verification and evidence|evidencia|evidencias" },
	{ PART_ACCEPTANCE,
	  "acceptance|acceptance criteria|criteria|success criteria|definition of done|criterios|"
	  "criterios de aceptacion" },
	{ PART_CONSTRAINTS, "constraints|restricciones" },
	{ PART_EXCLUDED, "out of scope|out-of-scope|not in scope|fuera de alcance|fuera del alcance" },
	{ PART_ASIDE,
	  "checks|applicable checks|verification|verificacion|validation|test plan|specs|spec|requirements|"
	  "requisitos|non-goals|decisions|decisiones|log|notes|notas|risks|riesgos|open questions" },
	{ PART_PROBLEM, "problem|problem and why|why|problema" },
	{ PART_OBJECTIVE, "objective|objectives|goal|goals|objetivo|objetivos" },
	{ PART_SCOPE,
	  OUR_SCOPE "|scope|in scope|scope of work|authorized scope|allowed edit surfaces|alcance|"
	            "alcance autorizado|alcance y restricciones" },
	{ PART_TASKS,
	  "tasks|task list|task checklist|task breakdown|work units|implementation tasks|"
	  "implementation checklist|actionable checklist|checklist|todo|to do|to-do|tareas|lista de tareas" },
	{ PART_PROGRESS, "progress|progreso|avance" },
	{ PART_NEXT,
	  "next step|next steps|next|siguiente paso|siguientes pasos|proximo paso|proximos pasos" },
	{ PART_CHANGES, "accepted changes|cambios aceptados" },
};

size_t leading_word(const char *text, const char *words)
{
	size_t best = 0;

	for (size_t len; *words; words += len + (words[len] == '|')) {
		len = strcspn(words, "|");
		if (len > best && tolower((unsigned char)*text) == tolower((unsigned char)*words) &&
		    strncasecmp(text, words, len) == 0 &&
		    !isalnum((unsigned char)text[len + (text[len] == '.' || text[len] == '-')]))
			best = len;
	}
	return best;
}

/* In lower case, and without acute accents, whether or not they are composed. */
static const char *fold_case_and_accents(scope *s, const char *text)
{
	static const char accented[] = "\xA1\xA9\xAD\xB3\xBA", bare[] = "aeiou";
	buf out = { 0 };

	for (const char *at = str_lower(s, text); *at; at++) {
		const char *vowel = *at == '\xC3' && at[1] ? strchr(accented, at[1] | ' ') : NULL;
		bool combining = str_starts(at, "\xCC\x81");

		if (!combining)
			buf_add(s, &out, vowel ? bare + (vowel - accented) : at, 1);
		at += vowel || combining;
	}
	return buf_text(&out);
}

enum part part_named(scope *s, const char *heading, bool exactly)
{
	const char *name = fold_case_and_accents(s, heading);

	/* Past any number or emoji. */
	while (*name && !isalpha((unsigned char)*name))
		name++;
	EACH_ROW(row, headings) {
		size_t len = leading_word(name, row->names);
		const char *rest =
		        str_starts(name + len, " (") ? str_or(strchr(name + len, ')'), "") : name + len;
		bool whole = !rest[strspn(rest, "): ")];

		/* "Scope exclusions" is not the scope, nor is "Why this order" the problem. */
		if (len && !whole && !exactly && (row->part == PART_SCOPE || row->part == PART_PROBLEM))
			return row->part == PART_SCOPE ? PART_ASIDE : PART_OTHER;
		if (len && (whole || !exactly))
			return row->part;
	}
	return PART_OTHER;
}

enum column column_named(scope *s, const char *heading)
{
	const char *name = fold_case_and_accents(s, heading);

	if (str_among(name, "status state done done? estado hecho ✓ ✔ ✅"))
		return COLUMN_STATUS;
	if (str_among(name, "id # no no. nº n°") || str_eq(name, "task id"))
		return COLUMN_ID;
	return leading_word(name, "task|title|description|what|work|summary|tarea|titulo|descripcion")
	               ? COLUMN_TEXT
	       : leading_word(name, ASIDES) ? COLUMN_ASIDE
	                                    : COLUMN_OTHER;
}

static const char *past_separator(const char *text)
{
	static const char *const marks[] = { " ", "\t", ":", "|", "- ", "-- ", "—", "–", "·", "→" };

	text += strspn(text, ".)");
	for (const char *before = NULL; before != text;) {
		before = text;
		EACH_ROW(mark, marks)
			text = str_or(str_after(text, *mark), text);
	}
	return text;
}

/* Of a word that ends in a number, such as T1, ODD-DEV-001, W1-T2 or 2.3; T1b too, but not I18n. */
static size_t id_length(const char *text)
{
	bool lettered = isalpha((unsigned char)*text);
	size_t len = 0;

	while (lettered ? isalnum((unsigned char)text[len]) || (text[len] && strchr(".-", text[len]))
	                : isdigit((unsigned char)text[len]) || (len && text[len] == '.'))
		len++;
	while (len && strchr(".-", text[len - 1]))
		len--;
	size_t suffix = len > 1 && isupper((unsigned char)*text) && strchr("abcdef", text[len - 1]);

	return len && len <= LONGEST_ID && isdigit((unsigned char)text[len - 1 - suffix]) ? len : 0;
}

static bool looks_like_id(const char *id, const char *rest)
{
	size_t letters = strcspn(id, "0123456789");

	if (!letters)
		return strchr(id, '.') || isupper((unsigned char)*rest);
	return letters == 1 || id[letters - 1] == '-' || strcspn(id, "abcdefghijklmnopqrstuvwxyz") >= letters;
}

const char *id_take(scope *s, const char **text)
{
	const char *start = *text + strspn(*text, "`[#");
	size_t word = leading_word(start, "task|tarea");

	start += word ? word + strspn(start + word, " #") : 0;

	const char *id = str_part(s, start, id_length(start));
	const char *end = start + strlen(id) + strspn(start + strlen(id), "`]"), *rest = past_separator(end);
	bool set_off = word || !*rest || rest > end + 1 || *end != ' ';

	if (!*id || (rest == end && *rest) || !(set_off || looks_like_id(id, rest)))
		return NULL;
	*text = rest;
	return id;
}

size_t id_stem(const char *id)
{
	size_t len = strlen(id);

	while (len && isdigit((unsigned char)id[len - 1]))
		len--;
	return len;
}
