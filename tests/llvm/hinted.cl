// One region whose loads gain from another order. HINT is a statement by which the author asks for one.
kernel void hinted(global const float4 *restrict rows, global float4 *restrict out, int stride) {
    uint at = __builtin_amdgcn_workitem_id_x();
    float4 sums[12] = {0};
#pragma unroll
    for (int row = 0; row < 8; row++) {
        float4 loaded = rows[at + row * stride];
#pragma unroll
        for (int sum = 0; sum < 12; sum++)
            sums[sum] = sums[sum] * loaded + loaded.wzyx * (float)(sum + 2);
    }
    HINT;
#pragma unroll
    for (int sum = 0; sum < 12; sum++)
        out[at * 12 + sum] = sums[sum];
}
