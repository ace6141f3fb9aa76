/* The stated limits. Past one, work is refused at once with a message that names it. */
#pragma once

constexpr int LIMIT_ROW_BYTES = 16 << 20;
constexpr int LIMIT_COLUMNS = 1000;
constexpr int LIMIT_MODEL_BYTES = 4 << 20;
constexpr int LIMIT_NESTING = 64;
/* A packed file may grow by any factor up to this size, and beyond it by this factor. */
constexpr int LIMIT_UNPACKED_FREELY = 256 << 20;
constexpr int LIMIT_UNPACKED_FACTOR = 300;
