// A loop of matrix products. LLVM gives the sums a class with both vector and matrix registers.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void products(global const half4 *restrict factors, global float16 *restrict results, int count) {
    local half4 tile[1024];
    uint lane = __builtin_amdgcn_workitem_id_x();
    float16 sums[4] = {0, 0, 0, 0};
    for (int step = 0; step < count; step++) {
        tile[lane] = factors[step * 256 + lane];
        for (int part = 0; part < 4; part++)
            for (int sum = 0; sum < 4; sum++) {
                local half4 *row = tile + part * 64 + (lane & 63);
                sums[sum] = __builtin_amdgcn_mfma_f32_32x32x8f16(row[sum / 2 * 256], row[512 + sum % 2 * 256], sums[sum], 0, 0, 0);
            }
    }
    for (int sum = 0; sum < 4; sum++)
        results[sum * 256 + lane] = sums[sum];
}
