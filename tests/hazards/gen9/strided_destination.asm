// It runs on into the next register.
// expect: 1 < 2; 3 free 1
mov (8|M0) r10.0<2>:ud r1.0<8;8,1>:ud
mov (1|M0) r20.0<1>:d r11.0<1;1,0>:d
mov (1|M0) r21.0<1>:d r12.0<1;1,0>:d
