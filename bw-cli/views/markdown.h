/* Any text as Markdown that shows just that text: no markup, link, mention or reference comes of it. */
#ifndef CLI_VIEWS_MARKDOWN_H
#define CLI_VIEWS_MARKDOWN_H

/* One code span. */
const char *markdown_code(const char *text);

/* Words for the middle of a line. What stands in backticks is a code span, and so is any unusual word. */
const char *markdown_prose(const char *text);

#endif
