#ifndef WEIGHT
#define WEIGHT 2
#endif
#warning This line is for the build log.

kernel void blend(global float *out, global const float *in) {
    size_t at = get_global_id(0);
    float sum = 0;
    for (int row = 0; row < 8; row++)
        sum = sum * WEIGHT + in[at + 256 * row] * in[(at * 3 + row) % 2048];
    out[at] += sum;
}
