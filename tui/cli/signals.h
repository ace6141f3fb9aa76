/* What signals do to a command. */
#pragma once

/* SIGINT and SIGTERM ask the work to stop; a second SIGINT ends the process. A closed pipe and a
 * file size limit become errors of the write that meets them. */
void signals_catch(void);
/* Whether one of them was for the process, and not just for its run. */
bool signals_ask_to_end(void);
/* Gives SIGINT and SIGTERM their defaults back, for the console to take over. */
void signals_release(void);
