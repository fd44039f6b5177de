// Neither has a result that orders what follows. Arithmetic may cross.
// expect: 1 < 2 < 3 < 4 < 5; 6 free 3
sends (8|M0) null:w r1 r2 0x4C 0x02026EFE
(W) send (8|M0) null r0 0xA 0x0209E000
(W) send (1|M0) null r22 0x3 0x02000004
(W) wait n0.0<0;1,0>:ud
send (8|M0) r3 r4 0xC 0x02106EFE
mov (8|M0) r30.0<1>:d r31.0<1;1,0>:d
