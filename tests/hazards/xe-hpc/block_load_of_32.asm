// A length of 31 stands for 32 registers.
// expect: 1 < 2; 1 < 3; 1 free 4
load_block2d.ugm.d16.a64 (1|M0) r10:31 [r2:1]
add (16|M0) r50.0<1>:d r41.0<1;1,0>:d 1:w
add (16|M0) r51.0<1>:d r40.0<1;1,0>:d 1:w
add (16|M0) r52.0<1>:d r42.0<1;1,0>:d 1:w
