// Doubles in a loop, beside floats and a flag.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__attribute__((intel_reqd_sub_group_size(16)))
kernel void d(global double *a, global float *b, double k) {
    int i = get_global_id(0);
    double x = a[i];
    for (int j = 0; j < b[0]; j++) {
        x = x * k + (double)b[j];
        if (x > k) x = -x;
    }
    a[i] = x + k;
    b[i] = (float)x;
}
