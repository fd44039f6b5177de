// Blocks overlap by offset and length, past 64 KiB too.
// expect: 1 < 2; 3 free 1; 4 free 1
send (16|M0) null r1:w 0xA 0x060F17FF
send (8|M0) r10 r0 0xA 0x021C0800
send (8|M0) r11 r0 0xA 0x021C0000
send (8|M0) r12 r20 0xC 0x02106E00
