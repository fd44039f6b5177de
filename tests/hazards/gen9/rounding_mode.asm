// Nothing crosses a change of rounding mode, padding, or the end of the thread.
// expect: 1 < 2 < 3 < 4 < 5 < 6
mov (8|M0) r1.0<1>:d r2.0<1;1,0>:d
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x30:uw {Switch}
mov (8|M0) r3.0<1>:d r4.0<1;1,0>:d
nop
mov (8|M0) r5.0<1>:d r6.0<1;1,0>:d
(W) send (8|M0) null r127 0x27 0x02000010
