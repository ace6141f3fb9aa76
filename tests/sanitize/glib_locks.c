/* Shows GLib's locks to ThreadSanitizer, which can't see that a bare futex orders anything.
 *
 * `make test SANITIZE=thread` links GLib statically and has the linker send each of these calls
 * here, so that the locks inside GLib's own queues and thread pools are seen too. The Makefile
 * takes the list from the lines that start with WRAP. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(result, name, ...)                                  \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name);    \
    result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    result wrapped_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, g_mutex_trylock, GMutex *mutex)
{
    gboolean taken = real_g_mutex_trylock(mutex);
    if (taken) {
        __tsan_acquire(mutex);
    }
    return taken;
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *condition, GMutex *mutex, gint64 end)
{
    __tsan_release(mutex);
    gboolean signalled = real_g_cond_wait_until(condition, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

/* Whoever drops the last reference frees the object, after all that the others did with it. */
WRAP(gboolean, g_atomic_ref_count_dec, gatomicrefcount *count)
{
    __tsan_release(count);
    gboolean last = real_g_atomic_ref_count_dec(count);
    __tsan_acquire(count);
    return last;
}
