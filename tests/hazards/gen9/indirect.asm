// An indirect source reads the address and may read any register.
// expect: 1 < 3; 2 < 3 < 4; 3 < 5
mov (1|M0) a0.2<1>:uw 640:uw
mov (8|M0) r21.0<1>:d r1.0<1;1,0>:d
mov (8|M0) r5.0<1>:d r[a0.2]<8;8,1>:d
mov (1|M0) a0.2<1>:uw 1280:uw
mov (8|M0) r30.0<1>:d r2.0<1;1,0>:d
