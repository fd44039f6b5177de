// More live values than registers.
__attribute__((intel_reqd_sub_group_size(32)))
kernel void spills(global float16 *data, int steps) {
    int id = get_global_id(0);
    float16 a = data[id], b = data[id + 1], c = data[id + 2], d = data[id + 3];
    for (int step = 0; step < steps; step++) {
        a = a * b.s123456789abcdef0 + c;
        c = c * d + a;
    }
    data[id] = a + b + c + d;
}
