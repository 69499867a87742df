/* Where everything goes, for a screen of any size. */
#include "ui/workspace.h"

enum {
	TWO_COLUMNS_FROM = 76,
	PAGE_BESIDE_FROM = 120,
	THREE_COLUMNS_FROM = 160,
	WIDEST_COLUMN = 60,
	SMALLEST_PAGE = 6,
};

/* The rows from which frames can spare a bottom: with the page under or beside, and one column or two. */
static const int boxed_from[2][2] = { { 52, 32 }, { 34, 22 } };

static int frame_rows(const struct layout *layout)
{
	return layout->boxed ? 2 : 1;
}

static int rows_wanted(const struct layout *layout, const struct workspace *w, int first, int count)
{
	int rows = 0;

	for (int i = first; i < first + count; i++)
		rows += frame_rows(layout) + (int)w->lists[i].items.len;
	return rows;
}

/* Rows go round one at a time to the panes that want more, so a long list never crowds out a short one. */
static void stack_panes(struct layout *layout, const struct workspace *w, int first, int count,
                        struct area area)
{
	struct area *panes = layout->panes;
	int left = area.height, end = first + count;

	for (int before = 0; left && left != before;) {
		before = left;
		for (int i = first; i < end && left; i++)
			if (panes[i].height < rows_wanted(layout, w, i, 1))
				panes[i].height++, left--;
	}
	for (int i = first; i < end; i++) {
		int share = left / (end - i);

		panes[i] = (struct area){ area.top, area.left, panes[i].height + share, area.width };
		left -= share;
		area.top += panes[i].height;
	}
}

static void fill_columns(struct layout *layout, const struct workspace *w, int columns, struct area area)
{
	for (int i = 0; i < columns; i++) {
		int from = area.width * i / columns, to = area.width * (i + 1) / columns;

		stack_panes(layout, w, i * PANES / columns, PANES / columns,
		            (struct area){ area.top, area.left + from, area.height, to - from });
	}
}

/* The height of the page when it lies under the panes: what they leave, and at least a third. */
static int page_rows(const struct layout *layout, const struct workspace *w, int columns, int height)
{
	int count = PANES / columns, wanted = 0, least = count * (frame_rows(layout) + 1);

	for (int i = 0; i < columns; i++) {
		int rows = rows_wanted(layout, w, i * count, count);

		wanted = rows > wanted ? rows : wanted;
	}
	int rows = height - wanted > height / 3 ? height - wanted : height / 3;

	return rows < SMALLEST_PAGE || height - rows < least ? 0 : rows;
}

struct layout lay_out(const struct workspace *w, struct area body)
{
	bool beside = body.width >= PAGE_BESIDE_FROM;
	int columns = body.width >= (beside ? THREE_COLUMNS_FROM : TWO_COLUMNS_FROM) ? 2 : 1;
	struct layout layout = { .page = body, .boxed = body.height >= boxed_from[beside][columns - 1] };
	struct area lists = body;

	if (w->zoomed)
		return layout;
	if (beside) {
		int column = columns == 1 ? body.width * 2 / 5 : body.width * 7 / 25;

		lists.width = columns * (column < WIDEST_COLUMN ? column : WIDEST_COLUMN);
		layout.page.left += lists.width;
		layout.page.width -= lists.width;
	} else {
		layout.page.height = page_rows(&layout, w, columns, body.height);
		lists.height -= layout.page.height;
		layout.page.top += lists.height;
	}
	fill_columns(&layout, w, columns, lists);
	return layout;
}
