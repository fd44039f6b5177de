/* Level Zero for the scripted device. It stands in for the loader too, and runs each command as it is appended. */
#include "script.h"

/* Every kind of object is one of these. */
typedef struct Object {
    void *binary;
    size_t size;
    Code *code;
    int argument, group, is_signalled;
    uint64_t ticks[2];
} Object;

#include <level_zero/ze_api.h>

/* The timer wraps round every few launches. */
enum { TICK = 4, TIMER_BITS = 20 };
static Object single;

#define DEFINE(name, ...) ze_result_t own_##name(__VA_ARGS__) __asm__("ze" #name); ze_result_t own_##name(__VA_ARGS__)
#define DESTROY(name) DEFINE(name, Object *it) { return free(it->binary), free_object(it), 0; }
#define SUCCEED(name) DEFINE(name, void) { return 0; }

static ze_result_t create(Object **out) { return *out = new_object(sizeof **out), 0; }

static ze_result_t signal_event(Object *event, const uint64_t times[2]) {
    for (int at = 0; event && at < 2; at++) event->ticks[at] = times[at] / TICK % (1 << TIMER_BITS);
    if (event) wrong_arguments += event->is_signalled++;
    return 0;
}

SUCCEED(Init) SUCCEED(CommandListClose) SUCCEED(CommandListReset) SUCCEED(CommandQueueExecuteCommandLists) SUCCEED(CommandQueueSynchronize)
DESTROY(ContextDestroy) DESTROY(ModuleDestroy) DESTROY(KernelDestroy) DESTROY(CommandListDestroy) DESTROY(CommandQueueDestroy)
DESTROY(EventPoolDestroy) DESTROY(EventDestroy)
DEFINE(DriverGet, uint32_t *count, Object **out) { return *out = &single, 0; }
DEFINE(DeviceGet, void *driver, uint32_t *count, Object **out) { return *out = &single, 0; }
DEFINE(ContextCreate, void *driver, void *description, Object **out) { return create(out); }
DEFINE(CommandListCreate, void *context, void *device, void *description, Object **out) { return create(out); }
DEFINE(CommandListCreateImmediate, void *context, void *device, void *description, Object **out) { return create(out); }
DEFINE(CommandQueueCreate, void *context, void *device, void *description, Object **out) { return create(out); }
DEFINE(EventPoolCreate, void *context, void *description, uint32_t count, void *devices, Object **out) { return create(out); }
DEFINE(EventCreate, void *pool, void *description, Object **out) { return create(out); }
DEFINE(EventHostReset, Object *event) { return event->is_signalled = 0; }
DEFINE(EventHostSynchronize, Object *event) { return event->is_signalled ? 0 : ZE_RESULT_NOT_READY; }
DEFINE(KernelSetGroupSize, Object *kernel, uint32_t x) { return kernel->group = x, 0; }
DEFINE(KernelSetArgumentValue, Object *kernel, uint32_t at, size_t size, const int *value) { return kernel->argument = *value, 0; }
DEFINE(KernelCreate, Object *module, void *description, Object **out) { return create(out), (*out)->code = module->code, 0; }
DEFINE(CommandListAppendBarrier, void *list, Object *event) { return signal_event(event, (uint64_t[]){now, now}); }

DEFINE(DeviceGetProperties, void *device, ze_device_properties_t *it) {
    it->type = ZE_DEVICE_TYPE_GPU, it->vendorId = 0x8086, it->timerResolution = TICK, it->kernelTimestampValidBits = TIMER_BITS;
    return strcpy(it->name, "Scripted"), 0;
}

DEFINE(ModuleCreate, void *context, void *device, const ze_module_desc_t *it, Object **out) {
    Code *code = code_of(it->pInputModule, it->inputSize);
    if (refuses(code, "load")) return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    create(out);
    **out = (Object){memcpy(malloc(it->inputSize), it->pInputModule, it->inputSize), it->inputSize, code};
    return 0;
}

DEFINE(ModuleGetNativeBinary, Object *module, size_t *size, void *out) {
    if (out) memcpy(out, module->binary, module->size);
    return *size = module->size, 0;
}

DEFINE(CommandListAppendLaunchKernel, void *list, Object *kernel, const ze_group_count_t *groups, Object *event) {
    uint64_t times[2];
    if (refuses(kernel->code, "launch")) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    wrong_arguments += !kernel->group;
    run(kernel->code, groups->groupCountX * kernel->group, kernel->argument, times);
    return signal_event(event, times);
}

DEFINE(EventQueryKernelTimestamp, Object *event, ze_kernel_timestamp_result_t *out) {
    out->global = (ze_kernel_timestamp_data_t){event->ticks[0], event->ticks[1]};
    return event->is_signalled ? 0 : ZE_RESULT_NOT_READY;
}
