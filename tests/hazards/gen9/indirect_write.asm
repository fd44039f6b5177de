// It only may write, so the earlier writer still comes before the reader.
// expect: 1 < 2 < 3
mov (8|M0) r21.0<1>:d r1.0<1;1,0>:d
mov (8|M0) r[a0.2]<1>:d r2.0<8;8,1>:d
mov (8|M0) r30.0<1>:d r21.0<1;1,0>:d
