// The second read discards what the first must still see.
// expect: 1 < 2
(W) send (8|M0) r10 r0 0xA 0x021C0004
(W) send (8|M0) r11 r0 0xA 0x021C8004
