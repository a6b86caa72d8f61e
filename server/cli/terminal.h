/* Printing text that came from files, arguments or servers. Control characters are escaped, so
 * that a name can neither break a line nor command the terminal. */
#ifndef LL_SERVER_CLI_TERMINAL_H
#define LL_SERVER_CLI_TERMINAL_H

#include <stdio.h>

#include "livelink/base.h"

void ll_print_line(FILE *stream, const char *text);
/* "livelink: MESSAGE" on stderr. Returns false. */
bool ll_complain(const char *format, ...) LL_PRINTF(1, 2);

#endif
