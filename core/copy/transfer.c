#include "core/copy/transfer.h"

#include "db/cancel.h"

#include <inttypes.h>
#include <xxhash.h>

constexpr int BATCH_BYTES = 1 << 20;

/* A sum of the rows' hashes, so that their order doesn't count. */
typedef struct {
    size_t width;
    int64_t rows;
    uint64_t sum;
} Checksum;

typedef struct {
    Db *to;
    const DbTable *table;
    TransferMeter meter;
    Batch *batch;
    size_t bytes; /* in the batch */
    Checksum sent;
} Transfer;

static bool add_to_checksum(void *context, const Value *row, GError **error)
{
    Checksum *checksum = context;
    uint64_t hash = 0;
    for (const Value *value = row; value < row + checksum->width; value++) {
        uint64_t seed = hash + value->kind;
        hash = value_has_bytes(value)
                   ? XXH3_64bits_withSeed(value->text, value->length, seed)
                   : XXH3_64bits_withSeed(&value->integer, value->kind ? sizeof(int64_t) : 0, seed);
    }
    checksum->sum += hash;
    checksum->rows++;
    return cancel_check(error);
}

static bool send_batch(Transfer *transfer, GError **error)
{
    bool ok = db_insert(transfer->to, transfer->table, transfer->batch, error) &&
              transfer->meter.rows(transfer->meter.context, transfer->batch->count, error);
    batch_clear(transfer->batch);
    transfer->bytes = 0;
    return ok;
}

static bool take_row(void *context, const Value *row, GError **error)
{
    Transfer *transfer = context;
    size_t before = batch_bytes(transfer->batch);
    batch_add(transfer->batch, row);
    transfer->bytes += batch_bytes(transfer->batch) - before;
    return add_to_checksum(&transfer->sent, row, error) &&
           (transfer->bytes < BATCH_BYTES || send_batch(transfer, error));
}

bool transfer_table(Db *from, Db *to, const DbTable *table, TransferMeter meter, GError **error)
{
    g_autoptr(Batch) batch = batch_new(table->width);
    Checksum found = {.width = table->width};
    Transfer transfer = {.to = to, .table = table, .meter = meter, .batch = batch, .sent = found};
    if (!db_scan(from, table, nullptr, (DbSink){take_row, &transfer}, error) ||
        !send_batch(&transfer, error) ||
        !db_scan(to, table, nullptr, (DbSink){add_to_checksum, &found}, error)) {
        return false;
    }
    return (found.rows == transfer.sent.rows && found.sum == transfer.sent.sum) ||
           FAIL(error,
                "%s: the %" PRId64 " rows of the copy differ from the %" PRId64
                " of the original; `check` finds values that don't fit their columns",
                table->name, found.rows, transfer.sent.rows);
}
