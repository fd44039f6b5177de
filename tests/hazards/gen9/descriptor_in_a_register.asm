// It may be any message of any length.
// expect: 1 < 2 < 3; 2 < 4
sends (8|M0) null:w r1 r2 0x4C 0x02026EFE
send (8|M0) r40 r10 0xC a0.0
mov (8|M0) r24.0<1>:d r3.0<1;1,0>:d
mov (8|M0) r5.0<1>:d r70.0<1;1,0>:d
