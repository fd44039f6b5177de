/* usage: opencl_launcher BINARY LAUNCHES [BUILDS]. Launches a kernel on the scripted device, at three sizes. */
#include "application.h"
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

int main(int count, char **words) {
    size_t size = read_content(words[1]);
    const unsigned char *binary = (void *)content;
    cl_platform_id platform;
    cl_device_id device;
    cl_kernel kernel = NULL;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    for (int builds = count > 3 ? atoi(words[3]) : 1; builds > 0; builds--) {
        if (kernel) CHECK(clReleaseKernel(kernel));
        cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
        CHECK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
        CHECK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
        CHECK(clReleaseProgram(program));
    }
    for (int at = 0, launches = atoi(words[2]); at < launches; at++) {
        size_t items = 256 << at % 3;
        cl_event event;
        CHECK(clSetKernelArg(kernel, 0, sizeof at, &at));
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, at % 5 ? NULL : &event));
        if (at % 5 == 0) CHECK(clReleaseEvent(event));
    }
    CHECK(clFinish(queue));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseCommandQueue(queue));
}
