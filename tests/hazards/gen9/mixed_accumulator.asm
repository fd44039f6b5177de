// With float sources, 16 lanes take both accumulators, whatever the result is.
// expect: 1 < 2
mov (8|M0) acc1.0<1>:f r5.0<8;8,1>:f
mac (16|M0) r10.0<2>:hf r20.0<8;8,1>:f r22.0<8;8,1>:f
