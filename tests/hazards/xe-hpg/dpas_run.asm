// The run stays together, and its operands are whole matrices.
// expect: 1 then 2; 1 < 3; 4 free 2
dpas.8x8 (8|M0) r20:f r20:f r40:hf r60.0:hf {Atomic}
dpas.8x8 (8|M0) r28:f r28:f r40:hf r68.0:hf
mov (8|M0) r67.0<1>:d r1.0<1;1,0>:d
mov (8|M0) r76.0<1>:d r1.0<1;1,0>:d
