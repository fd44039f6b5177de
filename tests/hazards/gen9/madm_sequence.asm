// Nothing is put into the sequence.
// expect: 1 < 2; 2 then 3; 4 free 2
math.invm (4|M0) (eo)f1.0 r8.mme0:df r1.nomme:df r2.nomme:df
madm (4|M0) r9.mme1:df r3.nomme:df r1.nomme:df r8.mme0:df
madm (4|M0) r10.mme2:df r4.nomme:df r2.nomme:df r8.mme0:df
mov (8|M0) r30.0<1>:d r31.0<1;1,0>:d
