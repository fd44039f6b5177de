// What follows a call, or starts a callee, must switch threads.
// expect: 1 < 2; 1 < 3; 2 free 3
(W) mov (1|M0) null<1>:ud 0x0:ud {Switch}
add (8|M0) r10.0<1>:d r2.0<8;8,1>:d 1:w
math.inv (8|M0) r11.0<1>:f r3.0<8;8,1>:f
