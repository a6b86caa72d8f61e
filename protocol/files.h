/* The service's side of changes on the disk. */
#ifndef LL_PROTOCOL_FILES_H
#define LL_PROTOCOL_FILES_H

#include "protocol/service.h"

/* Merges what has changed in the files that a save would write, or refuses the save. */
bool ll__files_before_save(ll_service *service, const char *path, ll_error *error);

#endif
