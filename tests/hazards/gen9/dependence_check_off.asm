// The hardware's own check is off between the two.
// expect: 1 then 2; 2 then 3; 4 free 1
mov (4|M0) r10.0<1>:d r1.0<1;1,0>:d {NoDDClr}
mov (8|M0) r11.0<1>:d r2.0<1;1,0>:d
mov (4|M0) r10.4<1>:d r3.0<4;4,1>:d {NoDDChk}
mov (8|M0) r30.0<1>:d r1.0<1;1,0>:d
