// The dummy select is known by its form.
// expect: 1 < 2 < 3 < 4
add (8|M0) r20.0<1>:f r21.0<1;1,0>:f r22.0<1;1,0>:f
(W) csel (4|M0) (eq)f0.0 r1.0<1>:f r1.0<1;0>:f r1.0<1;0>:f r1.0<1>:f
send.dc1 (8|M0) r30 r10 null 0x0 0x02106E00
add (8|M0) r23.0<1>:f r21.0<1;1,0>:f r22.0<1;1,0>:f
