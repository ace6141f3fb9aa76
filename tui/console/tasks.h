/* Work on the warehouse, done off the screen's thread so that keys always answer.
 *
 * Each queue has a thread and a connection of its own, and does its tasks in order. Only TASK_LONG
 * has several, so that neither a scan nor a silent source holds up the next. */
#pragma once

#include "core/warehouse.h"
#include "tui/console/view.h"

typedef struct Task Task;
typedef struct Tasks Tasks;

typedef enum {
    TASK_QUICK, /* reads that fill a screen */
    TASK_LONG,  /* reads that may scan, or wait for another server */
    TASK_WATCH, /* the console's own look for changes */
    TASK_WRITE, /* these outlast their view, and say when they wait for the lock */
    TASK_QUEUE_COUNT,
} TaskQueue;

typedef struct {
    TaskQueue queue;
    /* Shown with its progress while it takes long, as in "Sorting"; Esc then cancels a read.
     * nullptr keeps it out of sight. */
    const char *label;
    bool without_warehouse; /* `work` gets nullptr, and opens what it needs */

    /* On the queue's thread, with a fresh model. It may touch `data`, and no view. */
    bool (*work)(Task *task, Warehouse *warehouse, void *data, GError **error);
    /* On the screen's thread; `error` is nullptr if all went well. Where this is nullptr, or a
     * write's view has closed, the operator is told the error or the task's report. */
    Outcome (*done)(View *view, void *data, const GError *error);
    GDestroyNotify free; /* of `data`; may be nullptr */
} TaskClass;

/* Takes over `data`. The view must have been pushed. A read ends with its view. */
void task_start(View *view, const TaskClass *class, void *data);
/* Stops the view's reads of that class. Their `done` isn't called. */
void task_drop(View *view, const TaskClass *class);
bool task_is_pending(const View *view, const TaskClass *class);

/* For `work`. False, with ERROR_CANCELLED, once the task should stop. */
bool task_progress(Task *task, double fraction, GError **error);
/* Makes the rest of a read see one state of the warehouse. It ends with the task. */
bool task_begin_read(Warehouse *warehouse, GError **error);
/* What to tell the operator when it has gone well. */
void task_report(Task *task, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The rest is for the console itself. */

/* Writes a byte to `wake_fd` whenever there is news. */
Tasks *tasks_new(const char *target, int wake_fd);
/* Stops every task, and waits for the threads, except for one that a source keeps waiting. */
void tasks_free(Tasks *tasks);
/* See db_leave_files. */
void tasks_leave_files(Tasks *tasks);
void tasks_forget(Tasks *tasks, const View *view);

/* Concludes one task that has ended, if there is one. `*view` is nullptr if its view has closed. */
bool tasks_collect(Tasks *tasks, View **view, Outcome *outcome);
/* Cancels the view's labelled reads. False if it has none. */
bool tasks_cancel(Tasks *tasks, const View *view);
/* Whether a read for a view was started less than that many microseconds ago, and hasn't ended. */
bool tasks_have_fresh_read(const Tasks *tasks, gint64 age);
bool tasks_write_for(const Tasks *tasks, const View *view);
size_t tasks_pending(const Tasks *tasks, TaskQueue queue);

typedef struct {
    const char *label;
    double fraction; /* below 0 if it isn't known */
    bool writes, waits_for_lock;
} TaskActivity;

/* Describes a write, or a read of this view, that is taking long. False if there is none. */
bool tasks_activity(Tasks *tasks, const View *view, TaskActivity *activity);
