// The last member of the chain carries no mark.
// expect: 1 then 2; 3 free 1
send (8|M0) r10 r4 0xC 0x02106E00 {Atomic}
send (8|M0) r20 r5 0xC 0x02106E00
mov (8|M0) r30.0<1>:d r1.0<1;1,0>:d
