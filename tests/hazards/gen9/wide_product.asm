// An integer product fills acc1 too; a float does not.
// expect: 1 < 2; 2 free 3
mul (8|M0) acc0.0<1>:d r1.0<8;8,1>:d r2.0<16;8,2>:uw
mov (8|M0) acc1.0<1>:f r3.0<8;8,1>:f
mul (8|M0) acc0.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:f
