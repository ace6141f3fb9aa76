#include "tui/console/tasks.h"

#include "db/cancel.h"
#include "tui/console/app.h"

#include <stdatomic.h>
#include <unistd.h>

/* The spare ones serve TASK_LONG. Each gets its thread when it is first needed, and only the first
 * few stay connected between tasks. */
constexpr int KEPT_CONNECTED = TASK_QUEUE_COUNT + 2;
constexpr int WORKER_COUNT = TASK_QUEUE_COUNT + 20;
constexpr int GIVEN_UP_AFTER = G_TIME_SPAN_SECOND;
constexpr int NOTICED_AFTER = 150 * G_TIME_SPAN_MILLISECOND;

struct Task {
    const TaskClass *class;
    void *data;
    View *view; /* nullptr once it has closed, or dropped the task */
    size_t worker;
    gint64 started;
    atomic_bool cancelled, waits_for_lock;
    _Atomic double fraction;
    char *report;
    GError *error;
};

typedef struct {
    Tasks *tasks;
    GThreadPool *thread;
    GMutex mutex; /* keeps an interrupt from hitting the next task, or a closed connection */
    Warehouse *warehouse;
    Task *running;
} Worker;

struct Tasks {
    char *target;
    atomic_int wake_fd;
    Worker workers[WORKER_COUNT];
    GPtrArray *pending; /* only the screen's thread touches this */
    GAsyncQueue *ended;
    GThreadPool *interrupter; /* an interrupt may have to reach a server */
    atomic_bool leaves_files;
};

static void note_wait(void *context)
{
    Worker *worker = context;
    worker->running->waits_for_lock = true;
}

static bool open_warehouse(Worker *worker, DbMode mode, GError **error)
{
    if (worker->warehouse) {
        return warehouse_refresh(worker->warehouse, error);
    }
    Warehouse *warehouse = warehouse_open(worker->tasks->target, mode, error);
    if (!warehouse) {
        return false;
    }
    warehouse->on_wait = note_wait;
    warehouse->wait_context = worker;
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->mutex);
    worker->warehouse = warehouse;
    return true;
}

static void close_warehouse(const Tasks *tasks, Warehouse *warehouse)
{
    if (warehouse && tasks->leaves_files) {
        db_leave_files(warehouse->db);
    }
    g_clear_pointer(&warehouse, warehouse_close);
}

void tasks_leave_files(Tasks *tasks)
{
    tasks->leaves_files = true;
}

static bool perform(Worker *worker, Task *task)
{
    const TaskClass *class = task->class;
    if (!task_progress(task, -1, &task->error)) {
        return false;
    }
    if (class->without_warehouse) {
        return class->work(task, nullptr, task->data, &task->error);
    }
    return open_warehouse(worker, class->queue == TASK_WRITE ? DB_WRITE : DB_READ, &task->error) &&
           class->work(task, worker->warehouse, task->data, &task->error);
}

static void work_on(void *pushed, void *context)
{
    Task *task = pushed;
    Worker *worker = context;
    g_mutex_lock(&worker->mutex);
    worker->running = task;
    g_mutex_unlock(&worker->mutex);

    /* No interrupt reaches a source's connection. */
    cancel_heed(task->class->queue == TASK_LONG ? &task->cancelled : nullptr);
    bool ok = perform(worker, task);
    cancel_heed(nullptr);
    if (worker->warehouse) {
        db_rollback(worker->warehouse->db);
    }

    g_mutex_lock(&worker->mutex);
    worker->running = nullptr;
    /* After a failure the connection may be broken, so the next task gets a new one. */
    bool keeps = ok && task->worker < KEPT_CONNECTED;
    Warehouse *spent = keeps ? nullptr : g_steal_pointer(&worker->warehouse);
    g_mutex_unlock(&worker->mutex);
    close_warehouse(worker->tasks, spent);
    g_async_queue_push(worker->tasks->ended, task);
    /* A full pipe wakes the loop just as well. */
    [[maybe_unused]] ssize_t written = write(worker->tasks->wake_fd, "", 1);
}

static void interrupt_workers(void *tasks, [[maybe_unused]] void *context)
{
    for (size_t i = 0; i < WORKER_COUNT; i++) {
        Worker *worker = &((Tasks *)tasks)->workers[i];
        [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->mutex);
        if (worker->running && worker->running->cancelled && worker->warehouse) {
            db_interrupt(worker->warehouse->db);
        }
    }
}

Tasks *tasks_new(const char *target, int wake_fd)
{
    Tasks *tasks = g_new0(Tasks, 1);
    tasks->target = g_strdup(target);
    tasks->wake_fd = wake_fd;
    tasks->pending = g_ptr_array_new();
    tasks->ended = g_async_queue_new();
    tasks->interrupter = g_thread_pool_new(interrupt_workers, nullptr, 1, true, nullptr);
    for (size_t i = 0; i < WORKER_COUNT; i++) {
        Worker *worker = &tasks->workers[i];
        worker->tasks = tasks;
        g_mutex_init(&worker->mutex);
    }
    return tasks;
}

static Task *pending_task(const Tasks *tasks, guint index)
{
    return g_ptr_array_index(tasks->pending, index);
}

/* An interrupt between two statements is lost, so this is repeated until the task ends. */
static void interrupt_cancelled(Tasks *tasks)
{
    for (guint i = 0; i < tasks->pending->len; i++) {
        if (pending_task(tasks, i)->cancelled && !g_thread_pool_unprocessed(tasks->interrupter)) {
            g_thread_pool_push(tasks->interrupter, tasks, nullptr);
        }
    }
}

static void task_free(Task *task)
{
    if (task->class->free) {
        task->class->free(task->data);
    }
    g_free(task->report);
    g_clear_error(&task->error);
    g_free(task);
}

void tasks_free(Tasks *tasks)
{
    gint64 end = g_get_monotonic_time() + GIVEN_UP_AFTER;
    for (guint i = 0; i < tasks->pending->len; i++) {
        pending_task(tasks, i)->cancelled = true;
    }
    cancel_request();
    while (tasks->pending->len) {
        /* Connecting can't be cancelled. Such a thread keeps all this until the process ends. */
        if (g_get_monotonic_time() > end &&
            tasks_pending(tasks, TASK_LONG) == tasks->pending->len) {
            tasks->wake_fd = -1;
            cancel_reset();
            return;
        }
        interrupt_cancelled(tasks);
        Task *task = g_async_queue_timeout_pop(tasks->ended, 20 * G_TIME_SPAN_MILLISECOND);
        if (task) {
            g_ptr_array_remove(tasks->pending, task);
            task_free(task);
        }
    }
    g_thread_pool_free(tasks->interrupter, false, true);
    cancel_reset();
    for (size_t i = 0; i < WORKER_COUNT; i++) {
        Worker *worker = &tasks->workers[i];
        if (worker->thread) {
            g_thread_pool_free(worker->thread, false, true);
        }
        close_warehouse(tasks, worker->warehouse);
        g_mutex_clear(&worker->mutex);
    }
    g_async_queue_unref(tasks->ended);
    g_ptr_array_unref(tasks->pending);
    g_free(tasks->target);
    g_free(tasks);
}

static size_t choose_worker(const Tasks *tasks, TaskQueue queue)
{
    size_t loads[WORKER_COUNT] = {};
    for (guint i = 0; i < tasks->pending->len; i++) {
        loads[pending_task(tasks, i)->worker]++;
    }
    size_t chosen = queue;
    for (size_t i = TASK_QUEUE_COUNT; queue == TASK_LONG && i < WORKER_COUNT; i++) {
        chosen = loads[i] < loads[chosen] ? i : chosen;
    }
    return chosen;
}

void task_start(View *view, const TaskClass *class, void *data)
{
    Tasks *tasks = view->app->tasks;
    Task *task = g_new0(Task, 1);
    task->class = class;
    task->data = data;
    task->view = view;
    task->started = g_get_monotonic_time();
    task->fraction = -1;
    task->worker = choose_worker(tasks, class->queue);
    g_ptr_array_add(tasks->pending, task);
    Worker *worker = &tasks->workers[task->worker];
    if (!worker->thread) {
        worker->thread = g_thread_pool_new(work_on, worker, 1, true, nullptr);
    }
    g_thread_pool_push(worker->thread, task, nullptr);
}

static void drop(Tasks *tasks, const View *view, const TaskClass *class)
{
    for (guint i = 0; i < tasks->pending->len; i++) {
        Task *task = pending_task(tasks, i);
        if (task->view == view && (!class || task->class == class)) {
            task->view = nullptr;
            task->cancelled = task->class->queue != TASK_WRITE;
        }
    }
    interrupt_cancelled(tasks);
}

void task_drop(View *view, const TaskClass *class)
{
    drop(view->app->tasks, view, class);
}

void tasks_forget(Tasks *tasks, const View *view)
{
    drop(tasks, view, nullptr);
}

bool task_is_pending(const View *view, const TaskClass *class)
{
    const Tasks *tasks = view->app->tasks;
    for (guint i = 0; i < tasks->pending->len; i++) {
        if (pending_task(tasks, i)->view == view && pending_task(tasks, i)->class == class) {
            return true;
        }
    }
    return false;
}

bool tasks_write_for(const Tasks *tasks, const View *view)
{
    for (guint i = 0; i < tasks->pending->len; i++) {
        const Task *task = pending_task(tasks, i);
        if (task->view == view && task->class->queue == TASK_WRITE) {
            return true;
        }
    }
    return false;
}

bool task_progress(Task *task, double fraction, GError **error)
{
    task->fraction = fraction;
    return !task->cancelled || FAIL_AS(error, ERROR_CANCELLED, "cancelled");
}

bool task_begin_read(Warehouse *warehouse, GError **error)
{
    return db_begin_read(warehouse->db, error) && warehouse_refresh(warehouse, error);
}

void task_report(Task *task, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(task->report);
    task->report = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static Outcome conclude(const Task *task)
{
    if (task->view && task->class->done) {
        return task->class->done(task->view, task->data, task->error);
    }
    if (!task->view && task->class->queue != TASK_WRITE) {
        return OUTCOME_NONE;
    }
    if (task->error) {
        return outcome_error(task->error);
    }
    return task->report ? outcome_say(ROLE_GOOD, "%s", task->report) : OUTCOME_NONE;
}

bool tasks_collect(Tasks *tasks, View **view, Outcome *outcome)
{
    interrupt_cancelled(tasks);
    Task *task = g_async_queue_try_pop(tasks->ended);
    if (!task) {
        return false;
    }
    g_ptr_array_remove(tasks->pending, task);
    *view = task->view;
    *outcome = conclude(task);
    outcome->refresh |= task->class->queue == TASK_WRITE;
    task_free(task);
    return true;
}

static bool is_labelled_read(const Task *task, const View *view)
{
    return task->view == view && task->class->label && task->class->queue != TASK_WRITE &&
           !task->cancelled;
}

static bool is_noticed(const Task *task)
{
    return g_get_monotonic_time() - task->started >= NOTICED_AFTER;
}

bool tasks_cancel(Tasks *tasks, const View *view)
{
    bool any = false;
    for (guint i = 0; i < tasks->pending->len; i++) {
        Task *task = pending_task(tasks, i);
        /* Esc is meant for what the operator can see, not for a refresh that has just begun. */
        if (is_labelled_read(task, view) && is_noticed(task)) {
            task->cancelled = any = true;
        }
    }
    interrupt_cancelled(tasks);
    return any;
}

bool tasks_have_fresh_read(const Tasks *tasks, gint64 age)
{
    for (guint i = 0; i < tasks->pending->len; i++) {
        const Task *task = pending_task(tasks, i);
        bool reads = task->class->queue == TASK_QUICK ||
                     (task->class->queue == TASK_LONG && task->class->label);
        if (reads && task->view && g_get_monotonic_time() - task->started < age) {
            return true;
        }
    }
    return false;
}

size_t tasks_pending(const Tasks *tasks, TaskQueue queue)
{
    size_t count = 0;
    for (guint i = 0; i < tasks->pending->len; i++) {
        count += pending_task(tasks, i)->class->queue == queue;
    }
    return count;
}

bool tasks_activity(Tasks *tasks, const View *view, TaskActivity *activity)
{
    *activity = (TaskActivity){};
    for (guint i = 0; i < tasks->pending->len; i++) {
        const Task *task = pending_task(tasks, i);
        bool writes = task->class->queue == TASK_WRITE;
        if (is_noticed(task) && (writes ? !activity->label : is_labelled_read(task, view))) {
            *activity =
                (TaskActivity){task->class->label, task->fraction, writes, task->waits_for_lock};
        }
    }
    return activity->label != nullptr;
}
