// No memory access crosses the wait for a fence.
// expect: 1 < 2 < 3
(W) send (8|M0) r30 r0 0xA 0x0219E000
(W) mov (8|M0) null<1>:ud r30.0<8;8,1>:ud
send (8|M0) r3 r4 0xC 0x02106E00
