// Nothing comes between the `csel` and its send, and neither moves.
// expect: 1 < 2 < 3 < 4
mov (8|M0) r10.0<1>:d r11.0<1;1,0>:d
(W) csel (4|M0) (eq)f0.0 r0.0<1>:w r0.0<4;1>:w r0.0<4;1>:w r0.0<1>:w
send.dc1 (8|M0) r3 r4 null 0x0 0x02106E00
mov (8|M0) r12.0<1>:d r13.0<1;1,0>:d
