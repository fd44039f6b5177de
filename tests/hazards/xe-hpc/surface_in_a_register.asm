// The surface state is read from a0, and may be the scratch space.
// expect: 1 < 2 < 3
mov (1|M0) a0.2<1>:ud r3.0<0;1,0>:ud
store.ugm.d32x4.a32.wb.wb (32|M0) ss[a0.2][r24:2] r6:8 {ExBSO,$8}
(W) send.dc0 (16|M0) r40 r0 null:0 0x0 0x022C2000
