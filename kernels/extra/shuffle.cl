// Block reads and sub-group shuffles.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void shuffle(global uint *data, global const uint *lanes) {
    uint2 block = intel_sub_group_block_read2(data + 32 * get_sub_group_id());
    uint mixed = intel_sub_group_shuffle(block.x, lanes[get_global_id(0)]);
    mixed += intel_sub_group_shuffle_xor(block.y, 5) + sub_group_reduce_add(block.x);
    intel_sub_group_block_write(data + 16 * get_sub_group_id(), mixed);
}
