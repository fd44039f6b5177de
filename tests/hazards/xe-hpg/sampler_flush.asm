// Flushing the cache of the sampler is a fence.
// expect: 1 < 2
send.smpl (8|M0) r21 r84 null:0 0x0 0x021FF000
send.smpl (8|M0) r30 r22 null:0 0x0 0x04427001
