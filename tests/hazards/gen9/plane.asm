// `pln` reads four registers of deltas and four coefficients.
// expect: 1 < 3; 2 < 3
mov (8|M0) r9.0<1>:d r1.0<1;1,0>:d
mov (1|M0) r4.3<1>:f 0.0:f
pln (16|M0) r20.0<1>:f r4.0<0;1,0>:f r6.0<8;8,1>:f
