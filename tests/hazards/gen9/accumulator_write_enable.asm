// Any opcode writes the accumulator with AccWrEn.
// expect: 1 < 2
add (8|M0) r1.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:f {AccWrEn}
mac (8|M0) r4.0<1>:f r5.0<8;8,1>:f r6.0<8;8,1>:f
