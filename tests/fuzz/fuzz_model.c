/* A model that is accepted is the same model after it is printed and read again. */
#include "core/model/model.h"
#include "tests/fuzz/fuzz.h"

static Model *read_model(const char *yaml, size_t length)
{
    g_autoptr(Doc) doc = doc_parse(yaml, length, "model", nullptr);
    return doc ? model_new(doc, "model", nullptr) : nullptr;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Model) model = read_model((const char *)data, size);
    if (model) {
        g_autofree char *yaml = doc_to_yaml(model->doc);
        g_autoptr(Model) again = read_model(yaml, strlen(yaml));
        g_assert_true(again && doc_equal(model->doc, again->doc));
    }
    return 0;
}
