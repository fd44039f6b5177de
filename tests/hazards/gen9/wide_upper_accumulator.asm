// 16 floats run on into the next register.
// expect: 1 < 2
mov (16|M0) acc2.0<1>:f r5.0<8;8,1>:f
mov (8|M0) r10.0<1>:f acc3.0<8;8,1>:f
