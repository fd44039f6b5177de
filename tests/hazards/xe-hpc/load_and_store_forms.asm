// Lengths are the `:N`, in 64-byte registers.
// expect: 1 < 2 < 3; 2 < 4; 5 free 2
mov (16|M0) r11.0<1>:d r1.0<1;1,0>:d
load.ugm.d32.a64 (32|M0) r12:2 [r8:4]
mov (16|M0) r30.0<1>:d r13.0<1;1,0>:d
store.ugm.d32.a64 (32|M0) [r20:4] r24:2
mov (16|M0) r14.0<1>:d r1.0<1;1,0>:d
