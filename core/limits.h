/* The stated limits. Past one, work is refused at once with a message that names it. */
#pragma once

enum {
    LIMIT_ROW_BYTES = 16 << 20,
    LIMIT_COLUMNS = 1000,
    LIMIT_MODEL_BYTES = 4 << 20,
    LIMIT_NESTING = 64,
    /* A packed file may grow by any factor up to this size, and beyond it by this factor. */
    LIMIT_UNPACKED_FREELY = 256 << 20,
    LIMIT_UNPACKED_FACTOR = 300,
};
