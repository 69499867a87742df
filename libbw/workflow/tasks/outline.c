#include "workflow/tasks/outline.h"

#include "base/js.h"
#include "base/path.h"

enum { LONGEST_LABELLED = 4000 };

struct outline_reader {
	scope *s;
	struct outline *out;
	const struct markdown *md;
	struct listing listing;
	enum part parts[HEADING_LEVELS]; /* Of the open heading of each level. */
	int opened_at[PARTS];            /* The level of a section that has not ended. */
	enum part part;
	enum part announced; /* By a paragraph such as "Acceptance criteria:", for the block after it. */
	json_t *in_scope;    /* A set of paths. */
	bool leaving_out;
	bool barring; /* The list that follows names what may not be changed. */
};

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

static void read_heading(struct outline_reader *r, cmark_node *node)
{
	int level = cmark_node_get_heading_level(node);
	const char *text = markdown_plain(r->s, node);
	size_t line = markdown_first_line(r->md, node);
	enum part above = r->parts[level - 1],
	          own = part_named(r->s, text, level == 1 || above == PART_TASKS);

	end_sections(r, level, line);
	if (own && own != above)
		end_section(r, above, line);
	r->part = own ? own : above;
	r->announced = PART_OTHER;
	r->leaving_out = false;
	r->barring = forbids(r->s, text);
	for (int below = level; below < HEADING_LEVELS; below++)
		r->parts[below] = r->part;
	if (level == 1 && !own && !r->out->title)
		r->out->title = text;
	if (own && !r->out->sections[own].found && !listing_in_task(&r->listing)) {
		/* An underlined heading has two lines. */
		const char *start = r->md->text + r->md->lines.at[line].from;

		r->out->sections[own] =
		        (struct section){ true, line + (start[strspn(start, " ")] != '#'), .text = "" };
		r->opened_at[own] = level;
	}
	if (!own && level > 1)
		listing_heading(&r->listing, node, r->part);
}

static void add_scope(struct outline_reader *r, const char *text)
{
	strs pieces = strs_split(r->s, str_fmt(r->s, " %s", text), "`");
	bool bare = pieces.len == 1 && !strchr(text, ' ') && strpbrk(text, "/.*") && !str_ends(text, ".");
	bool barred = r->barring || forbids(r->s, text);
	bool grants = !r->leaving_out && !excludes(r->s, text);

	for (size_t i = !bare; i < pieces.len; i += 2) {
		const char *path = path_clean(r->s, str_trim(r->s, pieces.at[i]));

		/* "`src`, but not `src/old`" ends the list. */
		barred |= i && grants && excepts(r->s, pieces.at[i - 1]);
		if (barred || (i + 1 < pieces.len && freezes(r->s, pieces.at[i + 1]))) {
			PUSH(r->s, r->out->barred, path);
		} else if (grants && *path != '/' && !str_among(path, ". .. * **") &&
		           !str_starts(path, "../") && !js_get(r->in_scope, path)) {
			js_put(r->s, r->in_scope, path, json_true());
			PUSH(r->s, r->out->scope, path);
		}
	}
}

static void read_scope(struct outline_reader *r, cmark_node *block)
{
	const char *text = markdown_is(block, "paragraph") ? markdown_plain(r->s, block) : NULL;

	if (text && r->part == PART_SCOPE) {
		r->leaving_out =
		        excludes(r->s, text) && (str_ends(text, ":") || part_named(r->s, text, true));
		r->barring = r->leaving_out && forbids(r->s, text);
	}
	if (text)
		add_scope(r, text);
	/* A path that is added later must not land among those left out. */
	if (r->leaving_out || r->barring)
		end_section(r, PART_SCOPE, markdown_first_line(r->md, block));
	EACH_BELOW(item, markdown_is(block, "list") ? block : NULL)
		add_scope(r, markdown_plain(r->s, item));
}

/* Short documents put a label before the text instead of a heading above it. Returns what it filled. */
static struct section *read_label(struct outline_reader *r, const char *text)
{
	const char *colon = strchr(text, ':');
	enum part part =
	        colon ? part_named(r->s, str_part(r->s, text, (size_t)(colon - text)), true) : PART_OTHER;

	if ((part != PART_OBJECTIVE && part != PART_NEXT) || r->out->sections[part].text)
		return NULL;
	r->out->sections[part].text = str_trim(r->s, colon + 1);
	return &r->out->sections[part];
}

static void read_labels(struct outline_reader *r, size_t line, size_t end)
{
	struct section *wraps = NULL;

	for (; line < end; line++) {
		const char *text = markdown_plain_line(r->s, r->md, line);
		bool goes_on = wraps && *text && !strchr(text, ':') && strlen(wraps->text) < LONGEST_LABELLED;

		if (goes_on)
			wraps->text = str_trim(r->s, str_fmt(r->s, "%s %s", wraps->text, text));
		for (const char *dot = text; dot && !goes_on; text = dot ? dot + strlen(" · ") : text) {
			dot = strstr(text, " · ");
			wraps = read_label(r, dot ? str_part(r->s, text, (size_t)(dot - text)) : text);
		}
	}
}

static void read_block(struct outline_reader *r, cmark_node *block)
{
	struct section *section = &r->out->sections[r->part];

	if (r->opened_at[r->part] && !*section->text)
		section->text = markdown_plain(
		        r->s, markdown_is(block, "list") ? cmark_node_first_child(block) : block);
	if (r->part == PART_SCOPE || r->barring)
		read_scope(r, block);
	if (!r->part && !listing_in_task(&r->listing) &&
	    str_among(cmark_node_get_type_string(block), "paragraph list block_quote"))
		read_labels(r, markdown_first_line(r->md, block), markdown_last_line(r->md, block) + 1);
	listing_block(&r->listing, block, r->announced ? r->announced : r->part);

	enum part named = markdown_is(block, "paragraph")
	                          ? part_named(r->s, markdown_plain(r->s, block), true)
	                          : PART_OTHER;

	r->announced = named == PART_ASIDE || (named == PART_TASKS && !r->part) ? named : PART_OTHER;
}

void outline_read(struct outline *out, scope *s, const char *text, size_t len, bool all_boxes)
{
	struct outline_reader r = {
		s, out, &out->md, { s, &out->md, all_boxes }, .in_scope = js_object(s, "")
	};

	*out = (struct outline){ 0 };
	markdown_read(&out->md, s, text, len);
	read_labels(&r, 0, out->md.parsed.len ? out->md.parsed.at[0] : 0);
	EACH_BELOW(block, out->md.root)
		if (markdown_is(block, "heading"))
			read_heading(&r, block);
		else
			read_block(&r, block);
	end_sections(&r, 1, out->md.lines.len);
	out->tasks = listing_choose(&r.listing);
}
