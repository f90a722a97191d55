/* Running another of our tools. It is the one beside this program, and so of the same release. */
#pragma once

/* For a child that has just been forked: becomes argv[0], with no signal blocked. Failing that, it
 * gives a notice and exits. */
_Noreturn void sibling_become(char *const *argv);
