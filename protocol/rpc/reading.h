/* What a read-only session may call. A method is refused unless it is known to change nothing. */
#ifndef LL_PROTOCOL_READING_H
#define LL_PROTOCOL_READING_H

#include <stdbool.h>

bool ll__method_only_reads(const char *name); /* Of the table's; a module's says so itself. */

#endif
