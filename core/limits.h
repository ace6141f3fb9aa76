/* The stated limits. Past one, work is refused at once with a message that names it. */
#pragma once

enum {
    LIMIT_ROW_BYTES = 16 << 20,
    LIMIT_COLUMNS = 1000,
    LIMIT_MODEL_BYTES = 4 << 20,
    LIMIT_NESTING = 64,
};
