// `mach` reads the product, and `addc` writes its carry over it.
// expect: 1 < 2 < 3
mul (8|M0) acc0.0<1>:d r1.0<8;8,1>:d r2.0<16;8,2>:uw
mach (8|M0) r3.0<1>:d r1.0<8;8,1>:d r2.0<8;8,1>:d {AccWrEn}
addc (8|M0) r4.0<1>:ud r5.0<8;8,1>:ud r6.0<8;8,1>:ud
