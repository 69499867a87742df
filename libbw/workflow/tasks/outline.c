#include "workflow/tasks/outline.h"

#include "base/path.h"
#include "base/text.h"

enum { LONGEST_TEXT = 4000, MOST_LINES = 200, MOST_PATHS = 1000, MOST_WARNINGS = 10 };

struct outline_reader {
	scope *s; /* For what need not last. */
	struct outline *out;
	const struct markdown *md;
	struct listing listing;
	enum part parts[HEADING_LEVELS]; /* Of the open heading of each level. */
	int opened_at[PARTS];            /* The level of a section that has not ended. */
	enum part part;
	enum part announced; /* By a paragraph such as "Acceptance criteria:", for the block after it. */
	bool after_label;    /* That paragraph was the latest block. */
	enum part paths_to;  /* The part whose paths a list would state here, if any. */
	bool our_scope;      /* Under the heading that bw writes, whatever is in backquotes is a path. */
};

static const char *lasting(const struct outline_reader *r, const char *text)
{
	return str_copy(r->out->memory, text);
}

static void add_line(struct outline_reader *r, enum part part, const char *text)
{
	strs *lines = &r->out->sections[part == PART_SCOPE || part == PART_EXCLUDED ? PART_CONSTRAINTS : part]
	                       .lines;

	if (*text && lines->len < MOST_LINES)
		PUSH(r->out->memory, *lines, lasting(r, str_clip(r->s, text, LONGEST_TEXT)));
}

static void warn_at(struct outline_reader *r, size_t line, const char *text)
{
	if (text && r->out->warnings.len < MOST_WARNINGS)
		PUSH(r->out->memory, r->out->warnings,
		     str_fmt(r->out->memory, "line %zu: %s", line + 1, text));
}

static void end_section(struct outline_reader *r, enum part part, size_t line)
{
	if (r->opened_at[part])
		r->out->sections[part].end = line;
	r->opened_at[part] = 0;
}

static void end_sections(struct outline_reader *r, int level, size_t line)
{
	for (size_t part = 0; part < PARTS; part++)
		if (r->opened_at[part] >= level)
			end_section(r, part, line);
	listing_close(&r->listing, level, line);
}

/* What a label introduces may be the very opposite of a scope. Paths that are added later go before it. */
static void follow_label(struct outline_reader *r, const char *label, size_t line)
{
	enum part named = part_named(r->s, label, true);

	r->paths_to = named == PART_SCOPE || named == PART_EXCLUDED ? named : PART_OTHER;
	if (r->paths_to != r->part)
		end_section(r, r->part, line);
}

static void read_heading(struct outline_reader *r, cmark_node *node)
{
	int level = cmark_node_get_heading_level(node);
	const char *text = markdown_plain(r->s, node);
	size_t line = markdown_first_line(r->md, node);
	enum part above = r->parts[level - 1],
	          own = part_named(r->s, text, level == 1 || above == PART_TASKS);

	const char *meant = own || level != 2
	                            ? NULL
	                            : text_nearest(str_lower(r->s, text),
	                                           LIST("scope", "out of scope", "tasks", "objective"));

	if (meant && strlen(text) + 1 >= strlen(meant) && strlen(text) <= strlen(meant) + 1)
		warn_at(r, line,
		        str_fmt(r->s, "the heading \"%s\" is unknown; did you mean \"%s\"?",
		                text_brief(r->s, text, 40), meant));
	end_sections(r, level, line);
	if (own && own != above)
		end_section(r, above, line);
	r->part = own ? own : above;
	r->announced = PART_OTHER;
	r->paths_to = own == PART_SCOPE || own == PART_EXCLUDED ? own : PART_OTHER;
	r->our_scope = str_eq(text, OUR_SCOPE) || own == PART_EXCLUDED;
	if (!own && (above == PART_SCOPE || above == PART_EXCLUDED)) {
		add_line(r, above, str_fmt(r->s, "%s:", text));
		follow_label(r, text, line);
	}
	for (int below = level; below < HEADING_LEVELS; below++)
		r->parts[below] = r->part;
	if (level == 1 && !own && !r->out->title)
		r->out->title = lasting(r, text);
	if (own && !r->out->sections[own].found && !listing_in_task(&r->listing)) {
		/* An underlined heading has two lines. */
		const char *start = r->md->text + r->md->lines.at[line].from;

		r->out->sections[own].found = true;
		r->out->sections[own].heading = line + (start[strspn(start, " ")] != '#');
		r->out->sections[own].text = "";
		r->opened_at[own] = level;
	}
	if (!own && level > 1)
		listing_heading(&r->listing, node, r->part);
}

/* Whether the item is paths and nothing else: one as it stands, or several in backquotes. */
static bool read_paths(struct outline_reader *r, cmark_node *item, const char *text)
{
	size_t line = markdown_first_line(r->md, item), last = markdown_last_line(r->md, item);
	size_t from = markdown_content(r->md, line);
	struct section *section = &r->out->sections[r->paths_to];
	bool bare = *text != '`';
	/* As typed, because Markdown takes a glob's stars for emphasis. */
	const char *typed =
	        str_trim(r->s, str_part(r->s, r->md->text + from, r->md->lines.at[line].to - from));
	strs pieces = strs_split(r->s, str_fmt(r->s, " `%s", bare ? typed : text + 1), "`");

	if (!*text || (bare && (last > line || strpbrk(typed, " \t:`") || str_ends(typed, "."))))
		return false;
	for (size_t i = 0; i < pieces.len; i++) {
		const char *piece = pieces.at[i] =
		        i % 2 ? path_clean(r->s, str_trim(r->s, pieces.at[i])) : pieces.at[i];

		if (i % 2 ? *piece == '/' || str_among(piece, ". .. * **") || str_starts(piece, "../")
		          : piece[strspn(piece, " ,;.")] != '\0')
			return false;
	}
	bool sure = true;

	for (size_t i = 1; i < pieces.len && section->paths.len < MOST_PATHS; i += 2) {
		bool doubtful = bare ? !strpbrk(typed, "/.*") : strchr(pieces.at[i], ' ') && !r->our_scope;

		PUSH(r->out->memory, section->paths,
		     (struct stated_path){ lasting(r, pieces.at[i]), line, last, doubtful });
		sure &= !doubtful;
	}
	return sure;
}

/* A paragraph or a list item. */
static void read_words(struct outline_reader *r, cmark_node *node)
{
	const char *text = markdown_plain(r->s, node);
	struct section *section = &r->out->sections[r->part];
	cmark_node *first = cmark_node_first_child(node);
	bool item = markdown_is(node, "item"), of_scope = r->part == PART_SCOPE || r->part == PART_EXCLUDED;

	if (r->opened_at[r->part] && !*section->text) {
		section->text = lasting(r, text);
		if (markdown_is(node, "paragraph"))
			section->paragraph =
			        (struct span){ r->md->lines.at[markdown_first_line(r->md, node)].from,
				               r->md->lines.at[markdown_last_line(r->md, node)].to };
	}
	if (item && r->paths_to && read_paths(r, node, text))
		return;
	add_line(r, r->part,
	         r->part == PART_EXCLUDED && *text ? str_fmt(r->s, "Out of scope: %s", text) : text);
	if (of_scope &&
	    (str_ends(text, ":") || (!item && ((markdown_is(first, "strong") && !cmark_node_next(first)) ||
	                                       part_named(r->s, text, true)))))
		follow_label(r, text, markdown_first_line(r->md, node));
}

/* Short documents put a label before the text instead of a heading above it. Returns what it filled. */
static struct section *read_label(struct outline_reader *r, const char *text)
{
	const char *colon = strchr(text, ':');
	enum part part =
	        colon ? part_named(r->s, str_part(r->s, text, (size_t)(colon - text)), true) : PART_OTHER;

	if ((part != PART_OBJECTIVE && part != PART_NEXT) || r->out->sections[part].text)
		return NULL;
	r->out->sections[part].text = lasting(r, str_trim(r->s, colon + 1));
	return &r->out->sections[part];
}

static void read_labels(struct outline_reader *r, size_t line, size_t end)
{
	struct section *wraps = NULL;

	for (uint64_t mark = scope_mark(r->s); line < end; line++, scope_rewind(r->s, mark)) {
		const char *text = markdown_plain_line(r->s, r->md, line);
		bool goes_on = wraps && *text && !strchr(text, ':') && strlen(wraps->text) < LONGEST_TEXT;

		if (goes_on)
			wraps->text = lasting(r, str_trim(r->s, str_fmt(r->s, "%s %s", wraps->text, text)));
		for (const char *dot = text; dot && !goes_on; text = dot ? dot + strlen(" · ") : text) {
			dot = strstr(text, " · ");
			wraps = read_label(r, dot ? str_part(r->s, text, (size_t)(dot - text)) : text);
		}
	}
}

static void read_block(void *reader, cmark_node *block, bool continued)
{
	struct outline_reader *r = reader;
	bool list = markdown_is(block, "list");

	if (markdown_is(block, "heading")) {
		read_heading(r, block);
		return;
	}
	r->announced = continued || r->after_label ? r->announced : PART_OTHER;
	EACH_BELOW(item, list && r->part && r->part != PART_TASKS ? block : NULL)
		read_words(r, item);
	if (!list && r->part)
		read_words(r, block);
	if ((!r->part || r->part == PART_PROBLEM) && !listing_in_task(&r->listing) &&
	    str_among(cmark_node_get_type_string(block), "paragraph list block_quote"))
		read_labels(r, markdown_first_line(r->md, block), markdown_last_line(r->md, block) + 1);
	listing_block(&r->listing, block,
	              r->announced              ? r->announced
	              : r->part == PART_PROBLEM ? PART_OTHER
	                                        : r->part);

	enum part named = markdown_is(block, "paragraph")
	                          ? part_named(r->s, markdown_plain(r->s, block), true)
	                          : PART_OTHER;

	r->after_label =
	        named >= PART_ASIDE || (named == PART_TASKS && (!r->part || r->part == PART_PROBLEM));
	r->announced = r->after_label ? named : r->announced;
}

void outline_read(struct outline *out, scope *s, const char *text, size_t len, bool all_boxes)
{
	scope_release(s, out->memory);
	*out = (struct outline){ scope_within(s) };

	scope *scratch = scope_within(s);
	struct outline_reader r = { scratch, out, &out->md, { scratch, out->memory, &out->md, all_boxes } };

	markdown_read(&out->md, out->memory, text, len);
	read_labels(&r, 0, out->md.body);
	markdown_each_block(&out->md, scratch, read_block, &r);
	end_sections(&r, 1, out->md.lines.len);
	out->too_many = r.listing.found.len > MOST_FOUND;
	out->tasks = listing_choose(&r.listing);
	for (size_t i = 0; i < out->tasks.len && out->warnings.len < MOST_WARNINGS; i++)
		warn_at(&r, out->tasks.at[i].line, mark_doubt(scratch, out->md.text, &out->tasks.at[i].mark));
	scope_release(s, scratch);
}
