/* HotSpot's attach protocol, without waiting. The JVM may be another user's, or in a container. */
#pragma once

#include <stdbool.h>

#include "base/buf.h"

/* A JVM listens only once it has been woken. This is false, and does nothing, where the signal that
 * wakes it might do harm. After it, hotspot_tidy removes the file that goes with the signal. */
bool hotspot_wake(int64_t pid);
void hotspot_tidy(int64_t pid);

/* Sends a command with one argument. Returns the socket, or -1 if that JVM is not listening. */
int hotspot_ask(int64_t pid, const char *command, const char *argument);
/* Appends what has come. True once the reply is whole; its first line is 0 for success. */
bool hotspot_read(int socket, struct buf *reply);
