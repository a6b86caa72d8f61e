/* Numbers to and from decimal text, exactly and whatever the locale. */
#ifndef LL_BASE_NUMBER_H
#define LL_BASE_NUMBER_H

#include "livelink/base.h"

enum { LL_NUMBER_BYTES_MAX = 32 };

/* Each writes no NUL, and returns the size. Floats must be finite; they get the fewest digits that
 * read back equal, laid out as JavaScript does: 0.1, 100, 1e-7, 1e21. */
size_t ll_format_uint(char text[LL_NUMBER_BYTES_MAX], uint64_t value);
size_t ll_format_f32(char text[LL_NUMBER_BYTES_MAX], float value);
size_t ll_format_f64(char text[LL_NUMBER_BYTES_MAX], double value);

/* These take valid JSON numbers, of any length. */
double ll_literal_value(const char *literal);
bool ll_literal_equal(const char *a, const char *b); /* 1.50 equals 15e-1. */

#endif
