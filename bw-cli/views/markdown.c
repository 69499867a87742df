#include "views/markdown.h"

#include "base/text.h"
#include "output.h"

#include <ctype.h>

const char *markdown_code(const char *text)
{
	buf fence = { 0 };

	text = text_printable(command_scope, text, strlen(text), false);
	do
		buf_char(command_scope, &fence, '`');
	while (strstr(text, fence.at));

	/* A reader takes one space off each end, which keeps a backtick there apart from the fence. */
	const char *pad = fence.len > 1 || *text == ' ' ? " " : "";

	return *text ? str_fmt(command_scope, "%s%s%s%s%s", fence.at, pad, text, pad, fence.at) : "";
}

/* A backslash would not do for the rest: GitHub still links an escaped @name, #12 or address. */
static bool is_plain(const char *word, size_t len)
{
	while (len && strchr(".:", word[len - 1]))
		len--;
	for (size_t i = 0; i < len; i++)
		if (!isalnum((unsigned char)word[i]) && (unsigned char)word[i] < 0x80 &&
		    !strchr(",;'\"()+/", word[i]))
			return false;
	return true;
}

const char *markdown_prose(const char *text)
{
	strs parts = { 0 };

	while (*(text += strspn(text, " "))) {
		const char *close = *text == '`' ? strchr(text + 1, '`') : NULL;
		bool quoted = close && close > text + 1 && strchr(" ", close[1]);
		size_t len = quoted ? (size_t)(close + 1 - text) : strcspn(text, " ");

		PUSH(command_scope, parts,
		     quoted                ? markdown_code(str_part(command_scope, text + 1, len - 2))
		     : is_plain(text, len) ? str_part(command_scope, text, len)
		                           : markdown_code(str_part(command_scope, text, len)));
		text += len;
	}
	return strs_join(command_scope, &parts, " ");
}
