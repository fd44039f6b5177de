// A subroutine, a private array in scratch memory, and an image that is read and written.
__attribute__((noinline)) float shade(global const float *table, float x, int at) {
    return native_powr(x, table[at]) / table[at + 1];
}

kernel void calls(global float *out, global const float *table) {
    int id = get_global_id(0);
    out[id] = shade(table, out[id], id) + shade(table, out[id + 1], 2 * id);
}

kernel void private_array(global int *out, global const int *keys, int count) {
    int counts[300];
    for (int at = 0; at < 300; at++) counts[at] = at;
    for (int at = 0; at < count; at++) counts[keys[at + get_global_id(0)]]++;
    out[get_global_id(0)] = counts[keys[0]];
}

kernel void image_in_place(read_write image2d_t image) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(image, at, read_imageui(image, at) + read_imageui(image, at + 1));
}
