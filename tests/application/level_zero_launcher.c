/* usage: level_zero_launcher BINARY|SPIRV KERNEL LAUNCHES. Launches a kernel at three sizes, in an immediate list and
   then in a recorded one. With -DOPENS it opens the loader itself, as SYCL does. Given BUFFERS=N, the kernel takes
   that many buffers, and otherwise the number of the launch. */
#include "application.h"
#include <dlfcn.h>
#include <level_zero/ze_api.h>

#ifdef OPENS
#define ZE(name, ...) CHECK(((typeof(&ze##name))dlsym(dlopen("libze_loader.so.1", RTLD_LAZY), "ze" #name))(__VA_ARGS__))
#else
#define ZE(name, ...) CHECK(ze##name(__VA_ARGS__))
#endif
#define DESCRIBE(name, NAME, ...) &(ze_##name##_desc_t){ZE_STRUCTURE_TYPE_##NAME##_DESC, NULL, __VA_ARGS__}

int main(int count, char **words) {
    size_t size = read_content(words[1]), saved_size;
    uint32_t one = 1;
    int launches = atoi(words[3]), buffers = getenv("BUFFERS") ? atoi(getenv("BUFFERS")) : 0;
    ze_module_format_t format = content[0] == 3 ? ZE_MODULE_FORMAT_IL_SPIRV : ZE_MODULE_FORMAT_NATIVE;
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_module_handle_t module;
    ze_kernel_handle_t kernel;
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t lists[2];
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
    ZE(Init, 0);
    ZE(DriverGet, &one, &driver);
    ZE(DeviceGet, driver, &one, &device);
    ZE(ContextCreate, driver, DESCRIBE(context, CONTEXT), &context);
    ZE(ModuleCreate, context, device, DESCRIBE(module, MODULE, format, size, (void *)content, ""), &module, NULL);
    ZE(ModuleGetNativeBinary, module, &saved_size, NULL);
    printf("its binary has %zu bytes\n", saved_size);
    ZE(KernelCreate, module, DESCRIBE(kernel, KERNEL, 0, words[2]), &kernel);
    ZE(KernelSetGroupSize, kernel, 16, 1, 1);
    ZE(CommandQueueCreate, context, device, DESCRIBE(command_queue, COMMAND_QUEUE), &queue);
    ZE(CommandListCreateImmediate, context, device, DESCRIBE(command_queue, COMMAND_QUEUE), &lists[0]);
    ZE(CommandListCreate, context, device, DESCRIBE(command_list, COMMAND_LIST), &lists[1]);
    ZE(EventPoolCreate, context, DESCRIBE(event_pool, EVENT_POOL, ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1), 0, NULL, &pool);
    ZE(EventCreate, pool, DESCRIBE(event, EVENT), &event);
    for (int at = 0; at < buffers; at++) {
        void *buffer;
        CHECK(((typeof(&zeMemAllocHost))dlsym(dlopen("libze_loader.so.1", RTLD_LAZY), "zeMemAllocHost"))(
            context, DESCRIBE(host_mem_alloc, HOST_MEM_ALLOC), 1 << 16, 64, &buffer));
        ZE(KernelSetArgumentValue, kernel, at, sizeof buffer, &buffer);
    }
    for (int at = 0; at < launches; at++) {
        int is_recorded = at >= launches / 2, has_event = !is_recorded && at % 2;
        if (!buffers) ZE(KernelSetArgumentValue, kernel, 0, sizeof at, &at);
        ZE(CommandListAppendLaunchKernel, lists[is_recorded], kernel, &(ze_group_count_t){16 << at % 3, 1, 1}, has_event ? event : NULL, 0, NULL);
        if (has_event) ZE(EventHostSynchronize, event, UINT64_MAX);
        if (has_event) ZE(EventHostReset, event);
    }
    ZE(CommandListClose, lists[1]);
    ZE(CommandQueueExecuteCommandLists, queue, 1, &lists[1], NULL);
    ZE(CommandQueueSynchronize, queue, UINT64_MAX);
    ZE(CommandListDestroy, lists[0]);
    ZE(CommandListDestroy, lists[1]);
    ZE(CommandQueueDestroy, queue);
    ZE(EventDestroy, event);
    ZE(EventPoolDestroy, pool);
    ZE(KernelDestroy, kernel);
    ZE(ModuleDestroy, module);
    ZE(ContextDestroy, context);
}
