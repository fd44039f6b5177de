// So too in a descriptor.
// expect: 1 < 2; 1 free 3
send.ugm (1|M0) r10 r2 null:0 0x0 0x03F00203
add (16|M0) r50.0<1>:d r41.0<1;1,0>:d 1:w
add (16|M0) r52.0<1>:d r42.0<1;1,0>:d 1:w
