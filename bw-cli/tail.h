#ifndef CLI_TAIL_H
#define CLI_TAIL_H

/*
 * The last @lines lines of a program's output in the file @fd, as a terminal would have left them, and
 * safe to print. The file's offset does not move, so it may still be written. Release with bw_free().
 */
char *log_tail(int fd, int lines);

#endif
