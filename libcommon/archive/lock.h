/* The locks of an archive folder, by which any number of writers share it. */
#pragma once

#include <sys/stat.h>

#include "archive/parts.h"
#include "base/error.h"

/* Creates the folder if need be. Returns the descriptor of its lock, or -1. */
int folder_lock_open(const char *folder, struct error *error);
/* Waits for other writers, but not for ever. */
bool folder_lock_take(int lock, const char *folder, struct error *error);
void folder_lock_release(int lock);

/* Makes the caller the only writer of that part, for as long as it keeps the descriptor that is
 * returned; or -1. */
int folder_claim(const char *folder, enum archive_part part, struct error *error);

/* A recorder that goes on running says so for as long as it keeps the descriptor that the first
 * returns; any number may. The second tells whether one does. */
int folder_attend(const char *folder, struct error *error);
bool folder_is_attended(const char *folder);

/* Fails unless it is a plain file of ours: another owner could read what we append, or hold it
 * locked. It then closes `fd`. */
bool folder_check_own(int fd, const char *path, struct stat *about, struct error *error);
