// They reach the same memory; local memory is apart.
// expect: 1 < 2; 3 free 1
send.dc1 (8|M0) null r1 r2:1 0x0 0x02026E01
send.ugm (8|M0) r3 r4 null:0 0x0 0x04100580
send.slm (8|M0) r8 r9 null:0 0x0 0x02100500
