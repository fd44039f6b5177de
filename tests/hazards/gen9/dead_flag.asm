// A flag write that nobody reads stays ahead of the live one.
// expect: 1 < 2 < 3
and (8|M0) (ne)f0.0 r1.0<1>:d r2.0<8;8,1>:d r3.0<8;8,1>:d
add (8|M0) (eq)f0.0 r4.0<1>:d r5.0<8;8,1>:d r6.0<8;8,1>:d
(f0.0) sel (8|M0) r7.0<1>:d r8.0<8;8,1>:d r9.0<8;8,1>:d
