// It conflicts with all memory.
// expect: 1 < 2 < 3
sends (8|M0) null:w r1 r2 0x4C 0x02026EFE
send (8|M0) r4 r5 0x6 0x02100001
send (8|M0) r11 r0 0xA 0x021C0000
