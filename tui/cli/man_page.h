/* The man page, made from the table of commands. */
#pragma once

void man_page_print(void);
