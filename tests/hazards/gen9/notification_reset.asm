// The reset stays directly before its barrier message.
// expect: 2 then 3; 1 free 3
add (8|M0) r10.0<1>:d r2.0<8;8,1>:d 1:w
(W) mov (1|M0) n0.0<1>:ud 0x0:ud {Switch}
(W) send (1|M0) null r3 0x3 0x02000004
