//.kernel power
//.platform SKL
start:
(W&~f0.1) math.pow (16|M0) r10.0<1>:f r2.0<8;8,1>:f 2.0:f {Compacted} // power
        nop
        add (16|M0) (sat)r20.0<1>:f -(abs)r10.0<8;8,1>:f 1.0:f
        math.fdiv (8|M0) r12.0<1>:f r2.0<8;8,1>:f r3.0<0;1,0>:f /* last */
next:   mov (16|M0) r22.0<1>:f r[a0.0,4]<1,0>:f
(f0.0)  if (16|M0) start next
