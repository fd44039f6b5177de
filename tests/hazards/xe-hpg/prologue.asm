// Nothing moves before the first write of cr0.
// expect: 1 < 2 < 3 < 4; 4 free 5
per_thread_prolog:
mov (8|M0) r127.0<1>:d r1.0<1;1,0>:d
mov (8|M0) r7.0<1>:d r2.0<1;1,0>:d
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {A@1}
mov (8|M0) r8.0<1>:d r3.0<1;1,0>:d
mov (8|M0) r9.0<1>:d r4.0<1;1,0>:d
