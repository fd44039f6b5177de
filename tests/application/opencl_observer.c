/* usage: opencl_observer SOURCE [BINARY]. Uses a real driver in many ways, and prints all that it can see. The source
   has the kernel `blend` of blend.cl. With EXECUTES set, it also prints a sum of the results. Given BINARY, it builds
   only one program, saves it there, and makes only ordinary launches. */
#include "application.h"
#include <pthread.h>
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#define SHOW(query, ...) do { char out[4096] = {0}; size_t size = 0; \
    int status = query(__VA_ARGS__, sizeof out, out, &size); show(#__VA_ARGS__, status, out, size); } while (0)

enum { ITEMS = 256 };
static int is_brief;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static const char *source = content, *options = "-cl-std=CL3.0 -DUNUSED=1";

static void show(const char *name, int status, const void *bytes, size_t size) {
    unsigned hash = 0;
    for (size_t at = 0; at < size && !status; at++) hash = hash * 31 + ((unsigned char *)bytes)[at];
    printf("%s: status %d, %zu bytes, %x\n", name, status, size, hash);
}

static void note_callback(cl_program program, void *seen) { *(cl_program *)seen = program; }

static void observe(cl_program program, cl_kernel kernel) {
    cl_program owner;
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof owner, &owner, NULL));
    CHECK(owner != program);
    SHOW(clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT);
    SHOW(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    SHOW(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    SHOW(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
    SHOW(clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
    /* The log of a driver that executes names its temporary files. */
    if (!getenv("EXECUTES")) SHOW(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    if (!getenv("EXECUTES")) SHOW(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    SHOW(clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT);
    SHOW(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES);
    SHOW(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    SHOW(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    SHOW(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY);
}

static void use(cl_program program) {
    float numbers[ITEMS * 8], sum = 0;
    size_t items = ITEMS, group = 16, odd_items = ITEMS - 3;
    cl_int status;
    cl_event event;
    for (int at = 0; at < ITEMS * 8; at++) numbers[at] = at % 7;
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    cl_kernel kernel = clCreateKernel(program, "blend", &status);
    CHECK(status);
    if (!is_brief) printf("without arguments: %d\n", clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    CHECK(clRetainKernel(kernel));
    observe(program, kernel);
    CHECK(clReleaseKernel(kernel));
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof in, &in));
    cl_kernel clone = clCloneKernel(kernel, &status);
    CHECK(status);
    CHECK(clReleaseKernel(kernel));
    for (int round = 0; round < 10; round++) CHECK(clEnqueueNDRangeKernel(queue, clone, 1, NULL, &items, &group, 0, NULL, NULL));
    if (!is_brief) printf("unequal groups: %d\n", clEnqueueNDRangeKernel(queue, clone, 1, NULL, &odd_items, &group, 0, NULL, NULL));
    CHECK(clEnqueueNDRangeKernel(queue, clone, 1, NULL, &items, &group, 0, NULL, &event));
    CHECK(clFinish(queue));
    SHOW(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    for (int at = 0; at < ITEMS; at++) sum += numbers[at];
    if (getenv("EXECUTES")) printf("sum %g\n", sum);
    CHECK(clReleaseEvent(event) | clReleaseKernel(clone) | clReleaseMemObject(in) | clReleaseMemObject(out));
}

static cl_program from_source(void) { return clCreateProgramWithSource(context, 1, &source, NULL, NULL); }

static void *create_and_release(void *program) {
    for (int round = 0; round < 20; round++) CHECK(clReleaseKernel(clCreateKernel(program, "blend", NULL)));
    return NULL;
}

int main(int count, char **words) {
    cl_platform_id platform;
    cl_program called = NULL;
    pthread_t threads[4];
    cl_device_id devices[2];
    cl_uint found;
    size_t sizes[2];
    read_content(words[1]);
    is_brief = count > 2;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &found));
    printf("%u devices\n", found), device = devices[found - 1];
    context = clCreateContext(NULL, found, devices, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

    cl_program built = from_source(), compiled = from_source();
    printf("a failed build: %d\n", clBuildProgram(built, 1, &device, "-Dblend=7", NULL, NULL));
    CHECK(clBuildProgram(built, 0, NULL, options, note_callback, &called));
    CHECK(called != built);
    for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, create_and_release, built);
    for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
    use(built);

    CHECK(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    size_t size = sizes[0];
    const unsigned char *binary = malloc(size), *binaries[] = {binary, malloc(sizes[found - 1])};
    CHECK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, found * sizeof binary, binaries, NULL));
    cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    CHECK(clBuildProgram(loaded, 1, &device, options, NULL, NULL));
    use(loaded);
    if (is_brief) return fwrite(binary, 1, size, fopen(words[2], "wb")) != size;

    CHECK(clCompileProgram(compiled, 1, &device, "-DWEIGHT=3", 0, NULL, NULL, NULL, NULL));
    cl_program linked = clLinkProgram(context, 1, &device, NULL, 1, &compiled, note_callback, &called, NULL);
    CHECK(called != linked);
    use(linked);

    CHECK(clBuildProgram(built, 0, NULL, "-DWEIGHT=5", NULL, NULL));
    use(built);
    CHECK(clReleaseProgram(built) | clReleaseProgram(loaded) | clReleaseProgram(compiled) | clReleaseProgram(linked));
    CHECK(clReleaseCommandQueue(queue));
}
