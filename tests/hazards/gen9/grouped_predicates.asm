// These read more flag bits than they have lanes.
// expect: 1 < 3; 2 free 3; 2 < 4
cmp (8|M8) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 0:w
cmp (8|M0) (lt)f1.0 null<1>:d r1.0<8;8,1>:d 0:w
(W&f0.0.any16h) mov (1|M0) r4.0<1>:d r5.0<1;1,0>:d
(f0.0.anyv) mov (8|M0) r6.0<1>:d r7.0<1;1,0>:d
