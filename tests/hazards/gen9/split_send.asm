// Both payloads, and a descriptor in the address register.
// expect: 1 < 4; 2 < 4; 3 < 4 < 5; 6 free 4
mov (8|M0) r13.0<1>:d r1.0<1;1,0>:d
mov (8|M0) r21.0<1>:d r2.0<1;1,0>:d
mov (1|M0) a0.2<1>:ud r3.0<0;1,0>:ud
sends (16|M0) null:w r10 r20 a0.2 0x08025E01
mov (8|M0) r12.0<1>:d r4.0<1;1,0>:d
mov (8|M0) r14.0<1>:d r5.0<1;1,0>:d
