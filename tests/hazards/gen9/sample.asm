// A sample is free of stores.
// expect: 1 free 2
sends (8|M0) null:w r1 r2 0x4C 0x02026E01
send (8|M0) r10 r5 0x2 0x02420000
