#include "core/jobs/reader.h"

#include "core/input/tape.h"
#include "core/load/load.h"
#include "core/zone.h"
#include "db/cancel.h"

#include <xxhash.h>

bool job_reader_open(JobReader *reader, Warehouse *warehouse, const Model *model, const Job *job,
                     GError **error)
{
    *reader = (JobReader){.warehouse = warehouse, .model = model_ref((Model *)model), .job = job};
    if (!job->source) {
        return true;
    }
    reader->settings = entity_input_settings(job->entity, job, nullptr, error);
    if (!reader->settings) {
        return false;
    }
    if (reader->settings->timezone) {
        return zone_open(reader->settings->timezone, &reader->zone, error);
    }
    reader->zone = model->zone ? g_time_zone_ref(model->zone) : nullptr;
    return true;
}

void job_reader_clear(JobReader *reader)
{
    g_clear_pointer(&reader->zone, g_time_zone_unref);
    g_clear_pointer(&reader->settings, input_settings_free);
    g_clear_pointer(&reader->model, model_unref);
}

bool job_reader_is_ordered(const JobReader *reader)
{
    const InputSettings *settings = reader->settings;
    return settings->feed == FEED_HISTORY ||
           (settings->feed == FEED_CHANGES && settings->effective &&
            g_ascii_strcasecmp(settings->effective, reader->job->slice.column) != 0);
}

Input *job_reader_open_file(const JobReader *reader, const char *path, GError **error)
{
    g_autoptr(GPtrArray) wanted = binding_wanted_fields(reader->job->entity, reader->job->map);
    InputOptions options = {wanted, reader->settings, job_reader_spill_folder(reader)};
    return input_open(path, &options, error);
}

KeyReader *key_reader_new(const JobReader *reader, const char *label, const char *const *header,
                          bool sliced, GError **error)
{
    const Job *job = reader->job;
    BindingOptions options = {.model = reader->model,
                              .entity = job->entity,
                              .settings = reader->settings,
                              .map = job->map,
                              .slice_column = sliced ? job->slice.column : nullptr,
                              .keys_only = true};
    g_autoptr(Input) empty = tape_finish(tape_new(job_reader_spill_folder(reader)), label, header);
    g_autoptr(KeyReader) keys = g_new(KeyReader, 1);
    *keys = (KeyReader){.entity = job->entity,
                        .binding = binding_new(&options, empty, error),
                        .key = g_new(Value, job->entity->key_count)};
    keys->converter = keys->binding ? converter_new(keys->binding, error) : nullptr;
    return keys->converter ? g_steal_pointer(&keys) : nullptr;
}

void key_reader_free(KeyReader *keys)
{
    if (keys) {
        converter_free(keys->converter);
        binding_free(keys->binding);
        g_free(keys->key);
        g_free(keys);
    }
}

bool key_reader_read(KeyReader *keys, const RawRow *row, RowKey *key, GError **error)
{
    Reading reading;
    if (!converter_read(keys->converter, row, &reading, error)) {
        return false;
    }
    /* A slice time from the high date on can be read, but never comes. */
    bool is_beyond = reading.time == INSTANT_NONE && !reading.unsliced;
    *key = (RowKey){.time = is_beyond ? INSTANT_NEVER : reading.time};
    if (reading.key == KEY_READ) {
        for (size_t i = 0; i < keys->entity->key_count; i++) {
            keys->key[i] = reading.values[keys->entity->key[i]];
        }
        key->key = keys->key;
        key->hash = member_hash(keys->entity, keys->key);
    }
    return true;
}

uint64_t member_hash(const Entity *entity, const Value *key)
{
    uint64_t hash = 0;
    for (const Value *part = key; part < key + entity->key_count; part++) {
        size_t size = part->kind == VALUE_NULL ? 0 : sizeof part->integer;
        hash = value_has_bytes(part) ? XXH3_64bits_withSeed(part->text, part->length, hash)
                                     : XXH3_64bits_withSeed(&part->integer, size, hash);
    }
    return hash ? hash : 1;
}

bool rows_walk(Input *input, int64_t most, RowSink sink, GError **error)
{
    GError *failure = nullptr;
    input_rewind(input);
    InputCursor *cursor = input_cursor_new(input);
    RawRow row;
    while (most-- > 0 && input_cursor_next(cursor, &row, &failure) && cancel_check(&failure) &&
           sink.row(sink.context, &row, &failure)) {
    }
    input_cursor_free(cursor);
    input_rewind(input);
    if (failure) {
        g_propagate_error(error, failure);
    }
    return !failure;
}

bool rows_to_tape(void *tape, const RawRow *row, GError **error)
{
    return tape_add(tape, row->fields, row->count, row->line, error);
}

Input *rows_copy(Input *input, int64_t most, const char *spill_folder, GError **error)
{
    g_autoptr(Tape) tape = tape_new(spill_folder);
    return rows_walk(input, most, (RowSink){rows_to_tape, tape}, error)
               ? tape_finish(g_steal_pointer(&tape), input_label(input), input_header(input))
               : nullptr;
}

bool parts_add(GArray *parts, Input *input)
{
    if (input) {
        g_array_append_vals(parts, &(LoadPart){.input = input}, 1);
    }
    return input != nullptr;
}
