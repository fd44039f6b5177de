// Systolic multiplies. Build with -DLANES=8 -DROWS=int8 for xe-hpg, -DLANES=16 -DROWS=short8 for xe-hpc.
int8 __attribute__((overloadable)) intel_sub_group_i8_i8_matrix_mad_k32(ROWS a, int8 b, int8 sum);

__attribute__((intel_reqd_sub_group_size(LANES)))
kernel void matrix(global const ROWS *a, global const int8 *b, global int8 *c, int steps) {
    int id = get_global_id(0);
    int8 sum[2] = {0, 0};
    for (int step = 0; step < steps; step++) {
        int8 right = b[id + 64 * step];
        for (int row = 0; row < 2; row++)
            sum[row] = intel_sub_group_i8_i8_matrix_mad_k32(a[id + 16 * row + step], right, sum[row]);
    }
    c[2 * id] = sum[0];
    c[2 * id + 1] = sum[1];
}
