// Lanes 16 to 31 use the upper half; `sel` and `csel` only name their flag.
// expect: 1 < 2; 3 free 1; 4 free 2; 5 free 2
cmp (16|M16) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 0:w
(f0.1) mov (8|M0) r4.0<1>:d r5.0<1;1,0>:d
(f0.0) mov (8|M0) r6.0<1>:d r7.0<1;1,0>:d
sel (8|M0) (lt)f0.1 r8.0<1>:f r9.0<8;8,1>:f 0.0:f
csel (8|M0) (gt)f0.1 r10.0<1>:f r11.0<2;1>:f r12.0<2;1>:f r13.0<1>:f
