#include "core/check/inspection.h"

#include "core/store/member_key.h"
#include "db/cancel.h"

constexpr int STEPS_PER_REPORT = 1 << 14;

void inspection_fault(Inspection *inspection, const Value *key, int64_t surrogate,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *fault = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Entity *entity = inspection->layout->entity;
    g_autofree char *key_text = key ? member_key_to_text(entity, key) : nullptr;
    inspection->summary.faults++;
    inspection->request->found(inspection->request->context,
                               &(Finding){entity, key, key_text, surrogate, fault});
}

bool inspection_step(Inspection *inspection, GError **error)
{
    int64_t steps = (*inspection->steps)++;
    if (steps % STEPS_PER_REPORT != 0) {
        return true;
    }
    const CheckRequest *request = inspection->request;
    double fraction = (double)steps / (double)MAX(inspection->all_steps, steps + 1);
    if (request->progress &&
        !request->progress(request->context, inspection->layout->entity, fraction)) {
        return FAIL_AS(error, ERROR_CANCELLED, "cancelled");
    }
    return cancel_check(error);
}
