/* An OpenCL driver for the scripted device. It loads binaries only, and serves one thread. */
#include "script.h"
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

/* Every kind of object is one of these. */
typedef struct Object {
    const cl_icd_dispatch *dispatch;
    cl_uint references;
    struct Object *parent;
    unsigned char *binary;
    size_t size;
    Code *code;
    int argument;
    cl_ulong flags, times[2];
} Object;

static const cl_icd_dispatch dispatch;
static Object platform = {&dispatch}, device = {&dispatch}, context = {&dispatch};

#define QUERY Object *it, cl_uint name, size_t room, void *out, size_t *size
#define GIVE(type, value) give(&(type){value}, sizeof(type), room, out, size)
#define GIVE_TEXT(text) give(text, strlen(text) + 1, room, out, size)

static cl_int give(const void *value, size_t length, size_t room, void *out, size_t *size) {
    if (out && room < length) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, length);
    if (size) *size = length;
    return CL_SUCCESS;
}

static cl_int retain(Object *it) { return it->references++, CL_SUCCESS; }

static cl_int release(Object *it) {
    if (--it->references) return CL_SUCCESS;
    if (it->parent) release(it->parent);
    free(it->binary), free_object(it);
    return CL_SUCCESS;
}

static Object *create(Object *parent, cl_int *status) {
    Object *it = new_object(sizeof *it);
    *it = (Object){&dispatch, 1, parent};
    if (parent) retain(parent);
    if (status) *status = CL_SUCCESS;
    return it;
}

/* Returns the name of a binary's first kernel. */
static const char *kernel_name(const void *binary, size_t size) {
    const char *section = memmem(binary, size, ".text.", 6);
    return section ? section + 6 : "unknown";
}

static cl_int info(QUERY) {
    switch (name) {
    case CL_PLATFORM_EXTENSIONS: return GIVE_TEXT("cl_khr_icd");
    case CL_PLATFORM_VERSION: return GIVE_TEXT("OpenCL 3.0");
    case CL_PLATFORM_NAME: case CL_PLATFORM_ICD_SUFFIX_KHR: case CL_DEVICE_NAME: return GIVE_TEXT("Scripted");
    case CL_DEVICE_VENDOR_ID: return GIVE(cl_uint, 0x8086);
    case CL_DEVICE_TYPE: return GIVE(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_PROGRAM_DEVICES: case CL_QUEUE_DEVICE: return GIVE(Object *, &device);
    case CL_PROGRAM_CONTEXT: return GIVE(Object *, &context);
    case CL_PROGRAM_BINARY_SIZES: return GIVE(size_t, it->size);
    case CL_PROGRAM_BINARIES: return memcpy(*(void **)out, it->binary, it->size), CL_SUCCESS;
    case CL_KERNEL_FUNCTION_NAME: return GIVE_TEXT(kernel_name(it->parent->binary, it->parent->size));
    case CL_QUEUE_PROPERTIES: return GIVE(cl_ulong, it->flags);
    case CL_EVENT_COMMAND_QUEUE: return GIVE(Object *, it->parent);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return GIVE(cl_int, CL_COMPLETE);
    case CL_PROFILING_COMMAND_START: case CL_PROFILING_COMMAND_END:
        if (!(it->parent->flags & CL_QUEUE_PROFILING_ENABLE)) return CL_PROFILING_INFO_NOT_AVAILABLE;
        return GIVE(cl_ulong, it->times[name - CL_PROFILING_COMMAND_START]);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int list_one(Object *it, Object **out, cl_uint *count) {
    if (out) *out = it;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int platforms(cl_uint room, Object **out, cl_uint *count) { return list_one(&platform, out, count); }
static cl_int devices(void *p, cl_ulong type, cl_uint room, Object **out, cl_uint *count) { return list_one(&device, out, count); }
static cl_int succeed(void) { return CL_SUCCESS; }
static cl_int fail(void) { return CL_INVALID_VALUE; }
static Object *create_context(void) { return &context; }

static Object *create_queue(void *c, void *d, const cl_ulong *properties, cl_int *status) {
    Object *queue = create(NULL, status);
    for (; properties && *properties; properties += 2) queue->flags = properties[1];
    return queue;
}

static Object *create_program(void *c, cl_uint n, void *d, const size_t *size, const void **binary, void *s, cl_int *status) {
    Object *program = create(NULL, status);
    program->binary = memcpy(malloc(*size), *binary, program->size = *size);
    program->code = code_of(*binary, *size);
    return program;
}

static cl_int build(Object *program) { return refuses(program->code, "load") ? CL_INVALID_BINARY : CL_SUCCESS; }
static Object *create_kernel(Object *program, const char *name, cl_int *status) { return create(program, status); }
static cl_int create_kernels(Object *program, cl_uint room, Object **out, cl_uint *count) { return list_one(create(program, NULL), out, count); }
static cl_int set_argument(Object *kernel, cl_uint at, size_t size, const int *value) { return kernel->argument = *value, CL_SUCCESS; }

static cl_int launch(Object *queue, Object *kernel, cl_uint d, void *o, const size_t *items, void *g, cl_uint n, void *w, Object **event) {
    uint64_t unused[2];
    if (refuses(kernel->parent->code, "launch")) return CL_INVALID_WORK_GROUP_SIZE;
    run(kernel->parent->code, *items, kernel->argument, event ? (*event = create(queue, NULL))->times : unused);
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id it, cl_uint name, size_t room, void *out, size_t *size) { return info(NULL, name, room, out, size); }

void *clGetExtensionFunctionAddress(const char *name) {
    return !strcmp(name, "clIcdGetPlatformIDsKHR") ? platforms : !strcmp(name, "clGetPlatformInfo") ? (void *)info : NULL;
}

#define F(name, function) .cl##name = (void *)function
static const cl_icd_dispatch dispatch = {
    F(GetPlatformInfo, info), F(GetDeviceIDs, devices), F(GetDeviceInfo, info), F(CreateContext, create_context),
    F(CreateCommandQueueWithProperties, create_queue), F(GetCommandQueueInfo, info), F(ReleaseCommandQueue, release),
    F(CreateProgramWithBinary, create_program), F(BuildProgram, build), F(GetProgramInfo, info), F(GetProgramBuildInfo, fail),
    F(RetainProgram, retain), F(ReleaseProgram, release), F(CreateKernel, create_kernel), F(CreateKernelsInProgram, create_kernels),
    F(GetKernelInfo, info), F(RetainKernel, retain), F(ReleaseKernel, release), F(SetKernelArg, set_argument),
    F(EnqueueNDRangeKernel, launch), F(Finish, succeed), F(GetEventInfo, info), F(GetEventProfilingInfo, info),
    F(RetainEvent, retain), F(ReleaseEvent, release),
};
