// Tables whose addresses the loader fills in, and a function that is called through a stack.
constant float weights[8] = {0.5f, 1.5f, 2.25f, 3.0f, 4.75f, 5.5f, 6.0f, 7.25f};
constant int steps[4] = {1, 3, 9, 27};

int digits(int number, int base) {
    return number < base ? 1 : 1 + digits(number / base, base);
}

kernel void weigh(global float *out, global const int *keys) {
    int id = get_global_id(0);
    float sum = 0;
    for (int at = 0; at < 12; at++) {
        int key = keys[id + 64 * at];
        sum += weights[key & 7] * steps[key >> 3 & 3];
    }
    out[id] = sum;
}

kernel void count_digits(global int *out, global const int *keys) {
    int id = get_global_id(0);
    out[id] = digits(keys[id] & 0xffff, 10) * steps[keys[id + 1] & 3] + keys[id + 2];
}
