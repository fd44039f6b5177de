//.kernel spills
//.platform DG2
//.thread_config numGRF=128, numAcc=4, numSWSB=16
//.options_string "-noschedule "
//.instCount 713
//.RA type	GRAPH_COLORING_SPILL_FF_RA
//.spill size 7808
//.spill GRF est. ref count 1031


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0039    | :w x 16  |     32 | r1       | general    |
// | V0040    | :w x 16  |     32 | r2       | general    |
// | V0041    | :w x 16  |     32 | r3       | general    |
// | V0042    | :w x 16  |     32 | r4       | general    |
// | V0043    | :w x 16  |     32 | r5       | general    |
// | V0044    | :w x 16  |     32 | r6       | general    |
// | V0037    | :d x 8   |     32 | r7       | general    |
// | V0314    | :uq      |      8 | r8       | general    |
// | V0034    | :d       |      4 | r8+8     | general    |
// | V0045    | :d       |      4 | r8+12    | general    |
// | V0038    | :d x 3   |     12 | r8+16    | general    |
// +----------+----------+--------+----------+------------+


// B000: Preds:{},  Succs:{B001}
per_thread_prolog:
(W)     mov (8|M0)               r127.0<1>:ud  0x0:ud                                                // 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       // 
(W)     and (1|M0)               r127.0<1>:uw  r0.4<0;1,0>:uw    0xFF:uw                             // 
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x20:uw              {I@2}          // 
(W)     mad (1|M0)               r127.2<1>:ud  r127.2<0;0>:ud    r127.0<0;0>:uw    0xC0:uw              {I@1} // 
(W)     mov (8|M0)               r7.0<1>:ud    r1.0<1;1,0>:ud                                        // 
(W)     send.dc0 (8|M0)          r1       r127    null:0  0x0            0x024844FD           {A@1,$0} // wr:1h+0, rd:4; oword aligned block read x8 // $398
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x80:uw              {$0.src}       // 
(W)     send.dc0 (8|M0)          r5       r127    null:0  0x0            0x022843FD           {A@1,$1} // wr:1h+0, rd:2; oword aligned block read x4 // $398
        nop                                                                                          // 
        nop                                                                                          // 
        nop                                                                                          // 
// B001: Preds:{B000},  Succs:{B002}
// cross_thread_prolog:
(W)     mov (8|M0)               r127.0<1>:ud  0x0:ud                              {$1.src}          // 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       // 
(W)     send.dc0 (8|M0)          r8       r127    null:0  0x0            0x021842FD           {A@1,$2} // wr:1h+0, rd:1; oword aligned block read x2 // $398
// B002: Preds:{B001},  Succs:{B003, B005}
// _main:
(W)     mov (8|M0)               r3.0<1>:ud    r0.0<1;1,0>:ud                   {$0.dst}             // 
        sync.nop                             null                             {Compacted,$2.dst}     // 
(W)     and (1|M0)               r8.0<1>:ud    r3.5<0;1,0>:ud    0xFFFFFC00:ud              {I@1}    // 
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {A@1}         // $1
(W)     mul (1|M0)               acc0.0<1>:d   r8.4<0;1,0>:d     r3.2<0;1,0>:uw   {A@1}              // $2
(W)     mach (1|M0)              r6.0<1>:d     r8.4<0;1,0>:d     r3.1<0;1,0>:d    {$1.dst}           // $5
        add3 (16|M0)             r4.0<1>:d     r6.0<0;0>:d       r1.0<1;0>:uw      r7.0<0>:d        {I@1} // $5 R{} IR{}{O:1,E:0,O:1,},  R{r6,r1,r7,} IR{} {BC=1}
        add3 (16|M16)            r14.0<1>:d    r6.0<0;0>:d       r2.0<1;0>:uw      r7.0<0>:d         // $6
        shl (16|M0)              r12.0<1>:d    r4.0<1;1,0>:d     6:w               {Compacted,I@2}   // $7
        send.dc0 (16|M0)         null     r3      r12:2   0x0            0x020F1000           {A@1,$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0053_0 from offset[0x32]; $7
        shl (16|M16)             r9.0<1>:d     r14.0<1;1,0>:d    6:w               {Compacted}       // $8
        send.dc0 (16|M16)        null     r3      r9:2    0x0            0x020F1002           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0054_0 from offset[2x32]; $8
(W)     mov (16|M0)              r4.0<1>:f     r12.0<1;1,0>:f                   {Compacted}          // $9
(W)     mov (16|M0)              r6.0<1>:f     r9.0<1;1,0>:f                    {Compacted}          // $9
        sync.nop                             null                             {Compacted,$3.src}     // $9
        add (16|M0)              r12.0<1>:d    r4.0<1;1,0>:d     r8.3<0;1,0>:d    {Compacted,F@2}    // $9
        send.dc0 (16|M0)         null     r3      r12:2   0x0            0x020F1004           {A@1,$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0055_0 from offset[4x32]; $9
        sync.nop                             null                             {Compacted,$4.src}     // $10
        add (16|M16)             r9.0<1>:d     r6.0<1;1,0>:d     r8.3<0;1,0>:d    {Compacted,F@1}    // $10
        send.dc0 (16|M16)        null     r3      r9:2    0x0            0x020F1006           {A@1,$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0056_0 from offset[6x32]; $10
(W)     mov (16|M0)              r4.0<1>:f     r12.0<1;1,0>:f                   {Compacted}          // $12
        send.dc1 (16|M0)         r58      r4      null:0  0x0            0x04805000           {A@1,$7} // wr:2+0, rd:8; untyped surface read with xyzw // $12
        add (16|M0)              r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$7.src}       // $13
        send.dc1 (16|M0)         r66      r4      null:0  0x0            0x04805000           {A@1,$8} // wr:2+0, rd:8; untyped surface read with xyzw // $15
(W)     mov (16|M0)              r4.0<1>:f     r9.0<1;1,0>:f                    {Compacted,$8.src}   // $17
        send.dc1 (16|M16)        r42      r4      null:0  0x0            0x04805000           {A@1,$9} // wr:2+0, rd:8; untyped surface read with xyzw // $17
        add (16|M16)             r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$9.src}       // $18
        send.dc1 (16|M16)        r50      r4      null:0  0x0            0x04805000           {A@1,$10} // wr:2+0, rd:8; untyped surface read with xyzw // $20
        sync.nop                             null                             {Compacted,$10.src}    // $21
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2000           {$11} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[0x32]; $21
        sync.nop                             null                             {Compacted,$11.dst}    // $21
        add3 (16|M0)             r12.0<1>:d    r4.0<1;0>:d       r8.3<0;0>:d       32:w               {$5.src} // $21
        send.dc0 (16|M0)         null     r3      r12:2   0x0            0x020F1008           {A@1,$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0065_0 from offset[8x32]; $21
        add3 (16|M16)            r9.0<1>:d     r6.0<1;0>:d       r8.3<0;0>:d       32:w               {$6.src} // $22
        send.dc0 (16|M16)        null     r3      r9:2    0x0            0x020F100A           {A@1,$13} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0066_0 from offset[10x32]; $22
(W)     mov (16|M0)              r4.0<1>:f     r12.0<1;1,0>:f                   {Compacted}          // $24
        send.dc1 (16|M0)         r26      r4      null:0  0x0            0x04805000           {A@1,$14} // wr:2+0, rd:8; untyped surface read with xyzw // $24
        add (16|M0)              r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$14.src}      // $25
        send.dc1 (16|M0)         r34      r4      null:0  0x0            0x04805000           {A@1,$15} // wr:2+0, rd:8; untyped surface read with xyzw // $27
(W)     mov (16|M0)              r4.0<1>:f     r9.0<1;1,0>:f                    {Compacted,$15.src}  // $29
        sync.allrd                           ($12,$13)                                               // $29
        send.dc1 (16|M16)        r10      r4      null:0  0x0            0x04805000           {A@1,$0} // wr:2+0, rd:8; untyped surface read with xyzw // $29
        add (16|M16)             r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$0.src}       // $30
        send.dc1 (16|M16)        r18      r4      null:0  0x0            0x04805000           {A@1,$1} // wr:2+0, rd:8; untyped surface read with xyzw // $32
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F100C           {$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[12x32]; $33
        send.dc0 (16|M16)        null     r3      r42:2   0x0            0x020F100E           {$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[14x32]; $34
        send.dc0 (16|M0)         null     r3      r60:2   0x0            0x020F1010           {$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[16x32]; $35
        send.dc0 (16|M16)        null     r3      r44:2   0x0            0x020F1012           {$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[18x32]; $36
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1014           {$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[20x32]; $37
        send.dc0 (16|M16)        null     r3      r46:2   0x0            0x020F1016           {$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[22x32]; $38
        send.dc0 (16|M0)         null     r3      r64:2   0x0            0x020F1018           {$11} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[24x32]; $39
        send.dc0 (16|M16)        null     r3      r48:2   0x0            0x020F101A           {$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[26x32]; $40
        sync.nop                             null                             {Compacted,$8.dst}     // $41
        send.dc0 (16|M0)         null     r3      r66:2   0x0            0x020F101C           {$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[28x32]; $41
        sync.nop                             null                             {Compacted,$10.dst}    // $42
        send.dc0 (16|M16)        null     r3      r50:2   0x0            0x020F101E           {$13} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[30x32]; $42
        send.dc0 (16|M0)         null     r3      r68:2   0x0            0x020F1020           {$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[32x32]; $43
        send.dc0 (16|M16)        null     r3      r52:2   0x0            0x020F1022           {$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[34x32]; $44
        send.dc0 (16|M0)         null     r3      r70:2   0x0            0x020F1024           {$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[36x32]; $45
        send.dc0 (16|M16)        null     r3      r54:2   0x0            0x020F1026           {$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[38x32]; $46
        send.dc0 (16|M0)         null     r3      r72:2   0x0            0x020F1028           {$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0059 from offset[40x32]; $47
        send.dc0 (16|M16)        null     r3      r56:2   0x0            0x020F102A           {$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0060 from offset[42x32]; $48
        send.dc0 (16|M0)         null     r3      r26:2   0x0            0x020F102C           {$14} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[44x32]; $49
        send.dc0 (16|M16)        null     r3      r10:2   0x0            0x020F102E           {$0} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[46x32]; $50
        send.dc0 (16|M0)         null     r3      r28:2   0x0            0x020F1030           {$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[48x32]; $51
        send.dc0 (16|M16)        null     r3      r12:2   0x0            0x020F1032           {$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[50x32]; $52
        send.dc0 (16|M0)         null     r3      r30:2   0x0            0x020F1034           {$11} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[52x32]; $53
        send.dc0 (16|M16)        null     r3      r14:2   0x0            0x020F1036           {$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[54x32]; $54
        send.dc0 (16|M0)         null     r3      r32:2   0x0            0x020F1038           {$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[56x32]; $55
        send.dc0 (16|M16)        null     r3      r16:2   0x0            0x020F103A           {$13} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[58x32]; $56
        send.dc0 (16|M0)         null     r3      r34:2   0x0            0x020F103C           {$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[60x32]; $57
        send.dc0 (16|M16)        null     r3      r18:2   0x0            0x020F103E           {$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[62x32]; $58
        send.dc0 (16|M0)         null     r3      r36:2   0x0            0x020F1040           {$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[64x32]; $59
        send.dc0 (16|M16)        null     r3      r20:2   0x0            0x020F1042           {$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[66x32]; $60
        send.dc0 (16|M0)         null     r3      r38:2   0x0            0x020F1044           {$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[68x32]; $61
        send.dc0 (16|M16)        null     r3      r22:2   0x0            0x020F1046           {$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[70x32]; $62
        send.dc0 (16|M0)         null     r3      r40:2   0x0            0x020F1048           {$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0069 from offset[72x32]; $63
        send.dc0 (16|M16)        null     r3      r24:2   0x0            0x020F104A           {$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0070 from offset[74x32]; $64
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2000           {$14} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[0x32]; $65
        sync.nop                             null                             {Compacted,$14.dst}    // $65
        add (16|M0)              r12.0<1>:d    r4.0<1;1,0>:d     64:w               {Compacted,$5.src} // $65
        add (16|M16)             r14.0<1>:d    r6.0<1;1,0>:d     64:w               {Compacted,$6.src} // $66
        add3 (16|M0)             r10.0<1>:d    r4.0<1;0>:d       r8.3<0;0>:d       64:w               {$0.src} // $67
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x022C1002           {A@1,$0} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0054_3 from offset[2x32]; $68
        add3 (16|M16)            r6.0<1>:d     r4.0<1;0>:d       r8.3<0;0>:d       64:w               {$0.dst} // $68
        sync.allrd                           ($3,$5,$6,$9)                                           // $70
        send.dc1 (16|M0)         r42      r10     null:0  0x0            0x04805000           {$0} // wr:2+0, rd:8; untyped surface read with xyzw // $70
        add (16|M0)              r4.0<1>:ud    r10.0<1;1,0>:ud   0x10:uw                             // $71
        sync.allrd                           ($10,$13)                                               // $73
        send.dc1 (16|M0)         r50      r4      null:0  0x0            0x04805000           {A@1,$4} // wr:2+0, rd:8; untyped surface read with xyzw // $73
        sync.allrd                           ($4,$11,$12)                                            // $75
        send.dc1 (16|M16)        r26      r6      null:0  0x0            0x04805000           {$5} // wr:2+0, rd:8; untyped surface read with xyzw // $75
        add (16|M16)             r4.0<1>:ud    r6.0<1;1,0>:ud    0x10:uw                             // $76
        sync.allrd                           ($2,$7,$8,$15)                                          // $78
        send.dc1 (16|M16)        r34      r4      null:0  0x0            0x04805000           {A@1,$11} // wr:2+0, rd:8; untyped surface read with xyzw // $78
        add3 (16|M0)             r4.0<1>:d     r12.0<1;0>:d      r8.3<0;0>:d       32:w               {$11.src} // $79
        add3 (16|M16)            r6.0<1>:d     r14.0<1;0>:d      r8.3<0;0>:d       32:w               {$5.src} // $80
        send.dc1 (16|M0)         r66      r4      null:0  0x0            0x04805000           {A@2,$6} // wr:2+0, rd:8; untyped surface read with xyzw // $82
        add (16|M0)              r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$6.src}       // $83
        send.dc1 (16|M0)         r74      r4      null:0  0x0            0x04805000           {A@1,$14} // wr:2+0, rd:8; untyped surface read with xyzw // $85
        sync.nop                             null                             {Compacted,$0.src}     // $87
        send.dc1 (16|M16)        r10      r6      null:0  0x0            0x04805000           {$12} // wr:2+0, rd:8; untyped surface read with xyzw // $87
        add (16|M16)             r4.0<1>:ud    r6.0<1;1,0>:ud    0x10:uw              {$14.src}      // $88
        sync.nop                             null                             {Compacted,$1.src}     // $90
        send.dc1 (16|M16)        r18      r4      null:0  0x0            0x04805000           {A@1,$13} // wr:2+0, rd:8; untyped surface read with xyzw // $90
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2000           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[0x32]; $91
        sync.nop                             null                             {Compacted,$15.dst}    // $91
        add (16|M0)              r4.0<1>:d     r58.0<1;1,0>:d    128:w               {Compacted,$13.src} // $91
        add (16|M16)             r6.0<1>:d     r60.0<1;1,0>:d    128:w               {Compacted,$12.src} // $92
        add3 (16|M0)             r62.0<1>:d    r58.0<1;0>:d      r8.3<0;0>:d       128:w               // $93
(W)     send.dc0 (16|M0)         r60      r3      null:0  0x0            0x022C1002           {A@2,$1} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0054_5 from offset[2x32]; $94
        add3 (16|M16)            r58.0<1>:d    r60.0<1;0>:d      r8.3<0;0>:d       128:w               {$1.dst} // $94
        send.dc1 (16|M0)         r98      r62     null:0  0x0            0x04805000           {A@2,$8} // wr:2+0, rd:8; untyped surface read with xyzw // $96
        add (16|M0)              r60.0<1>:ud   r62.0<1;1,0>:ud   0x10:uw                             // $97
        send.dc1 (16|M0)         r106     r60     null:0  0x0            0x04805000           {A@1,$10} // wr:2+0, rd:8; untyped surface read with xyzw // $99
        send.dc1 (16|M16)        r82      r58     null:0  0x0            0x04805000           {$7} // wr:2+0, rd:8; untyped surface read with xyzw // $101
        add (16|M16)             r58.0<1>:ud   r58.0<1;1,0>:ud   0x10:uw              {$7.src}       // $102
        send.dc1 (16|M16)        r90      r58     null:0  0x0            0x04805000           {A@1,$9} // wr:2+0, rd:8; untyped surface read with xyzw // $104
        add3 (16|M0)             r4.0<1>:d     r4.0<1;0>:d       r8.3<0;0>:d       32:w               // $105
        add3 (16|M16)            r6.0<1>:d     r6.0<1;0>:d       r8.3<0;0>:d       32:w               // $106
        sync.allrd                           ($9,$11)                                                // $108
        send.dc1 (16|M0)         r58      r4      null:0  0x0            0x04805000           {A@2,$2} // wr:2+0, rd:8; untyped surface read with xyzw // $108
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F304C           {$2} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0145_0 from offset[76x32]; $108
        add (16|M0)              r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw                             // $109
        sync.nop                             null                             {Compacted,$2.src}     // $111
        send.dc1 (16|M0)         r58      r4      null:0  0x0            0x04805000           {A@1,$3} // wr:2+0, rd:8; untyped surface read with xyzw // $111
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F3054           {$3} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0145_1 from offset[84x32]; $111
        sync.nop                             null                             {Compacted,$3.src}     // $113
        send.dc1 (16|M16)        r58      r6      null:0  0x0            0x04805000           {$15} // wr:2+0, rd:8; untyped surface read with xyzw // $113
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F30D4           {$15} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0146_0 from offset[212x32]; $113
        add (16|M16)             r4.0<1>:ud    r6.0<1;1,0>:ud    0x10:uw                             // $114
        sync.nop                             null                             {Compacted,$15.src}    // $116
        send.dc1 (16|M16)        r58      r4      null:0  0x0            0x04805000           {A@1,$1} // wr:2+0, rd:8; untyped surface read with xyzw // $116
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F30DC           {$1} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0146_1 from offset[220x32]; $116
        mov (16|M0)              r114.0<1>:f   r98.0<1;1,0>:f                   {Compacted,$8.dst}   // $117
        mov (16|M16)             r116.0<1>:f   r82.0<1;1,0>:f                   {Compacted,$7.dst}   // $118
        mov (16|M0)              r118.0<1>:f   r100.0<1;1,0>:f                  {Compacted}          // $119
        mov (16|M16)             r120.0<1>:f   r84.0<1;1,0>:f                   {Compacted}          // $120
        send.dc0 (16|M0)         null     r3      r102:2  0x0            0x020F105C           {$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0135 from offset[92x32]; $121
        send.dc0 (16|M16)        null     r3      r86:2   0x0            0x020F105E           {$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0136 from offset[94x32]; $122
        send.dc0 (16|M0)         null     r3      r104:2  0x0            0x020F1060           {$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0135 from offset[96x32]; $123
        send.dc0 (16|M16)        null     r3      r88:2   0x0            0x020F1062           {$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0136 from offset[98x32]; $124
        send.dc0 (16|M0)         null     r3      r106:2  0x0            0x020F1064           {$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0135 from offset[100x32]; $125
        send.dc0 (16|M16)        null     r3      r90:2   0x0            0x020F1066           {$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0136 from offset[102x32]; $126
        send.dc0 (16|M0)         null     r3      r108:2  0x0            0x020F1068           {$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0135 from offset[104x32]; $127
        send.dc0 (16|M16)        null     r3      r92:2   0x0            0x020F106A           {$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0136 from offset[106x32]; $128
        send.dc0 (16|M0)         null     r3      r110:2  0x0            0x020F106C           {$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0135 from offset[108x32]; $129
        send.dc0 (16|M16)        null     r3      r94:2   0x0            0x020F106E           {$0} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0136 from offset[110x32]; $130
        send.dc0 (16|M0)         null     r3      r112:2  0x0            0x020F1070           {$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0135 from offset[112x32]; $131
        send.dc0 (16|M16)        null     r3      r96:2   0x0            0x020F1072           {$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: V0136 from offset[114x32]; $132
        sync.nop                             null                             {Compacted,$1.src}     // $133
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C204C           {$5} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[76x32]; $133
        mov (16|M0)              r4.0<1>:f     r58.0<1;1,0>:f                   {Compacted,$5.dst}   // $133
        send.dc0 (16|M0)         null     r3      r4:2    0x0            0x020F1074           {A@1,$11} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0167_0 from offset[116x32]; $133
        sync.nop                             null                             {Compacted,$11.src}    // $134
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C20D4           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[212x32]; $134
        send.dc0 (16|M16)        null     r3      r4:2    0x0            0x020F1076           {$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[118x32]; $134
        mov (16|M0)              r62.0<1>:f    r60.0<1;1,0>:f                   {Compacted}          // $135
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1078           {A@1,$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0169_0 from offset[120x32]; $135
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F107A           {$14} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[122x32]; $136
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2050           {$12} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[80x32]; $137
        sync.nop                             null                             {Compacted,$12.dst}    // $137
        mov (16|M0)              r4.0<1>:f     r58.0<1;1,0>:f                   {Compacted,$15.src}  // $137
        send.dc0 (16|M0)         null     r3      r4:2    0x0            0x020F107C           {A@1,$13} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0171_0 from offset[124x32]; $137
        sync.allrd                           ($13,$14)                                               // $138
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C20D8           {$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[216x32]; $138
        send.dc0 (16|M16)        null     r3      r4:2    0x0            0x020F107E           {$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[126x32]; $138
        mov (16|M0)              r62.0<1>:f    r60.0<1;1,0>:f                   {Compacted,$6.src}   // $139
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1080           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0173_0 from offset[128x32]; $139
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F1082           {$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[130x32]; $140
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2054           {$7} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[84x32]; $141
        sync.nop                             null                             {Compacted,$7.dst}     // $141
        mov (16|M0)              r4.0<1>:f     r58.0<1;1,0>:f                   {Compacted,$8.src}   // $141
        send.dc0 (16|M0)         null     r3      r4:2    0x0            0x020F1084           {A@1,$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0175_0 from offset[132x32]; $141
        sync.allrd                           ($1,$9)                                                 // $142
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C20DC           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[220x32]; $142
        send.dc0 (16|M16)        null     r3      r4:2    0x0            0x020F1086           {$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[134x32]; $142
        mov (16|M0)              r62.0<1>:f    r60.0<1;1,0>:f                   {Compacted,$10.src}  // $143
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1088           {A@1,$0} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0177_0 from offset[136x32]; $143
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F108A           {$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[138x32]; $144
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2058           {$4} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[88x32]; $145
        sync.nop                             null                             {Compacted,$4.dst}     // $145
        mov (16|M0)              r4.0<1>:f     r58.0<1;1,0>:f                   {Compacted,$2.src}   // $145
        send.dc0 (16|M0)         null     r3      r4:2    0x0            0x020F108C           {A@1,$11} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0179_0 from offset[140x32]; $145
        sync.allrd                           ($3,$11)                                                // $146
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C20E0           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[224x32]; $146
        send.dc0 (16|M16)        null     r3      r4:2    0x0            0x020F108E           {$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[142x32]; $146
        mov (16|M0)              r62.0<1>:f    r60.0<1;1,0>:f                   {Compacted,$0.src}   // $147
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1090           {A@1,$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0181_0 from offset[144x32]; $147
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F1092           {$14} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill:  from offset[146x32]; $148
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2000           {$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[0x32]; $149
        sync.nop                             null                             {Compacted,$13.dst}    // $149
        add (16|M0)              r4.0<1>:d     r58.0<1;1,0>:d    192:w               {Compacted,$15.src} // $149
        add (16|M16)             r82.0<1>:d    r60.0<1;1,0>:d    192:w               {Compacted}     // $150
        add3 (16|M0)             r84.0<1>:d    r58.0<1;0>:d      r8.3<0;0>:d       192:w               // $151
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x022C1002           {A@1,$8} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0054_7 from offset[2x32]; $152
        sync.nop                             null                             {Compacted,$8.dst}     // $152
        add3 (16|M16)            r6.0<1>:d     r58.0<1;0>:d      r8.3<0;0>:d       192:w               {$14.src} // $152
        sync.nop                             null                             {Compacted,$6.src}     // $154
        send.dc1 (16|M0)         r58      r84     null:0  0x0            0x04805000           {A@1,$10} // wr:2+0, rd:8; untyped surface read with xyzw // $154
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F3094           {$10} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0189_0 from offset[148x32]; $154
        add (16|M0)              r58.0<1>:ud   r84.0<1;1,0>:ud   0x10:uw              {$10.src}      // $155
        send.dc1 (16|M0)         r58      r58     null:0  0x0            0x04805000           {A@1,$9} // wr:2+0, rd:8; untyped surface read with xyzw // $157
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F309C           {$9} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0189_1 from offset[156x32]; $157
        sync.nop                             null                             {Compacted,$9.src}     // $159
        send.dc1 (16|M16)        r58      r6      null:0  0x0            0x04805000           {$1} // wr:2+0, rd:8; untyped surface read with xyzw // $159
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F30E4           {$1} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0190_0 from offset[228x32]; $159
        add (16|M16)             r6.0<1>:ud    r6.0<1;1,0>:ud    0x10:uw                             // $160
        sync.nop                             null                             {Compacted,$1.src}     // $162
        send.dc1 (16|M16)        r58      r6      null:0  0x0            0x04805000           {A@1,$2} // wr:2+0, rd:8; untyped surface read with xyzw // $162
(W)     send.dc0 (16|M0)         null     r3      r58:8   0x0            0x020F30EC           {$2} // wr:1h+8, rd:0; hword scratch block write x8 //  scratch space spill: SP_GRF_V0190_1 from offset[236x32]; $162
        add3 (16|M0)             r4.0<1>:d     r4.0<1;0>:d       r8.3<0;0>:d       32:w               // $163
        add3 (16|M16)            r6.0<1>:d     r82.0<1;0>:d      r8.3<0;0>:d       32:w               // $164
        sync.allrd                           ($2,$15)                                                // $166
        send.dc1 (16|M0)         r98      r4      null:0  0x0            0x04805000           {A@2,$0} // wr:2+0, rd:8; untyped surface read with xyzw // $166
        add (16|M0)              r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$0.src}       // $167
        sync.nop                             null                             {Compacted,$10.src}    // $169
        send.dc1 (16|M0)         r106     r4      null:0  0x0            0x04805000           {A@1,$5} // wr:2+0, rd:8; untyped surface read with xyzw // $169
(W)     mov (16|M0)              r4.0<1>:f     r6.0<1;1,0>:f                    {Compacted,$5.src}   // $171
        send.dc1 (16|M16)        r82      r4      null:0  0x0            0x04805000           {A@1,$3} // wr:2+0, rd:8; untyped surface read with xyzw // $171
        add (16|M16)             r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$3.src}       // $172
        sync.nop                             null                             {Compacted,$0.src}     // $174
        send.dc1 (16|M16)        r90      r4      null:0  0x0            0x04805000           {A@1,$11} // wr:2+0, rd:8; untyped surface read with xyzw // $174
(W)     cmp (16|M0)   (gt)f1.0   null<1>:d     r8.2<0;1,0>:d     0:w                                 // $175
(W)     cmp (16|M16)  (gt)f1.0   null<1>:d     r8.2<0;1,0>:d     0:w                                 // $176
(~f1.0) goto (32|M0)                         _0_007            _0_007                                // $177
// B003: [inDivergent],  Preds:{B002},  Succs:{B004}
_0_008:
(W)     mov (1|M0)               r8.1<1>:d     0:w                                                   // $179
// B004: [inDivergent],  Preds:{B004, B003},  Succs:{B005, B004}
_0_009:
        sync.nop                             null                             {Compacted,$11.src}    // $181
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C200C           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[12x32]; $181
        sync.nop                             null                             {Compacted,$15.dst}    // $181
        sync.nop                             null                             {Compacted,$2.src}     // $181
        mad (16|M0)              r58.0<1>:f    r114.0<1;0>:f     r44.0<1;0>:f      r4.0<1>:f        {Compacted,$0.dst} // $181
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F100C           {A@1,$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0075_1 from offset[12x32]; $181
        sync.nop                             null                             {Compacted,$6.src}     // $182
        mad (16|M16)             r58.0<1>:f    r116.0<1;0>:f     r28.0<1;0>:f      r6.0<1>:f        {Compacted,$5.dst} // $182
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F100E           {A@1,$14} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0076_1 from offset[14x32]; $182
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2010           {$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[16x32]; $183
        sync.nop                             null                             {Compacted,$10.dst}    // $183
        mad (16|M0)              r58.0<1>:f    r118.0<1;0>:f     r46.0<1;0>:f      r4.0<1>:f        {Compacted,$14.src} // $183
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F1010           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0077_1 from offset[16x32]; $183
        mad (16|M16)             r58.0<1>:f    r120.0<1;0>:f     r30.0<1;0>:f      r6.0<1>:f        {Compacted,$8.src} // $184
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F1012           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0078_1 from offset[18x32]; $184
        sync.nop                             null                             {Compacted,$9.src}     // $185
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C205C           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[92x32]; $185
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2014           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[20x32]; $185
        sync.nop                             null                             {Compacted,$15.dst}    // $185
        sync.nop                             null                             {Compacted,$12.src}    // $185
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r48.0<1;0>:f      r4.0<1>:f        {Compacted,$1.dst} // $185
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1014           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0079_1 from offset[20x32]; $185
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r32.0<1;0>:f      r6.0<1>:f        {Compacted,$10.src} // $186
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1016           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0080_1 from offset[22x32]; $186
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2060           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[96x32]; $187
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2018           {$7} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[24x32]; $187
        sync.allwr                           ($2,$7)                                                 // $187
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r50.0<1;0>:f      r4.0<1>:f        {Compacted,$4.dst} // $187
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1018           {A@1,$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0081_1 from offset[24x32]; $187
        sync.nop                             null                             {Compacted,$12.src}    // $188
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r34.0<1;0>:f      r6.0<1>:f        {Compacted,$11.dst} // $188
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F101A           {A@1,$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0082_1 from offset[26x32]; $188
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2064           {$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[100x32]; $189
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C201C           {$14} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[28x32]; $189
        sync.allwr                           ($13,$14)                                               // $189
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r52.0<1;0>:f      r4.0<1>:f        {Compacted,$6.src} // $189
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F101C           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0083_1 from offset[28x32]; $189
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r36.0<1;0>:f      r6.0<1>:f        {Compacted,$8.src} // $190
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F101E           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0084_1 from offset[30x32]; $190
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2068           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[104x32]; $191
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2020           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[32x32]; $191
        sync.allwr                           ($1,$15)                                                // $191
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r54.0<1;0>:f      r4.0<1>:f        {Compacted,$9.src} // $191
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1020           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0085_1 from offset[32x32]; $191
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r38.0<1;0>:f      r6.0<1>:f        {Compacted,$10.src} // $192
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1022           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0086_1 from offset[34x32]; $192
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C206C           {$12} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[108x32]; $193
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2024           {$6} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[36x32]; $193
        sync.allwr                           ($6,$12)                                                // $193
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r56.0<1;0>:f      r4.0<1>:f        {Compacted,$4.src} // $193
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1024           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0087_1 from offset[36x32]; $193
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r40.0<1;0>:f      r6.0<1>:f        {Compacted,$8.src} // $194
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1026           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0088_1 from offset[38x32]; $194
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2070           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[112x32]; $195
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2028           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[40x32]; $195
        sync.allwr                           ($1,$15)                                                // $195
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r66.0<1;0>:f      r4.0<1>:f        {Compacted,$9.src} // $195
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1028           {A@1,$0} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0089_1 from offset[40x32]; $195
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r10.0<1;0>:f      r6.0<1>:f        {Compacted,$0.src} // $196
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F102A           {A@1,$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0090_1 from offset[42x32]; $196
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2074           {$3} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[116x32]; $197
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C202C           {$11} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[44x32]; $197
        sync.allwr                           ($3,$11)                                                // $197
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r68.0<1;0>:f      r4.0<1>:f        {Compacted,$5.src} // $197 R{} IR{}{O:14,E:1,E:1,},  R{} IR{}{O:14,E:1,E:1,},  {BC=2}
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F102C           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0091_1 from offset[44x32]; $197
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r12.0<1;0>:f      r6.0<1>:f        {Compacted,$10.src} // $198
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F102E           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0092_1 from offset[46x32]; $198
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2078           {$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[120x32]; $199
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2030           {$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[48x32]; $199
        sync.allwr                           ($8,$9)                                                 // $199
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r70.0<1;0>:f      r4.0<1>:f        {Compacted,$4.src} // $199
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1030           {A@1,$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0093_1 from offset[48x32]; $199
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r14.0<1;0>:f      r6.0<1>:f        {Compacted,$1.src} // $200
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1032           {A@1,$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0094_1 from offset[50x32]; $200
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C207C           {$0} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[124x32]; $201
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2034           {$5} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[52x32]; $201
        sync.allwr                           ($0,$5)                                                 // $201
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r72.0<1;0>:f      r4.0<1>:f        {Compacted,$15.src} // $201
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1034           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0095_1 from offset[52x32]; $201
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r16.0<1;0>:f      r6.0<1>:f        {Compacted,$10.src} // $202
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1036           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0096_1 from offset[54x32]; $202
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2080           {$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[128x32]; $203
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2038           {$4} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[56x32]; $203
        sync.allwr                           ($4,$9)                                                 // $203
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r74.0<1;0>:f      r4.0<1>:f        {Compacted,$8.src} // $203
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1038           {A@1,$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0097_1 from offset[56x32]; $203
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r18.0<1;0>:f      r6.0<1>:f        {Compacted,$2.src} // $204
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F103A           {A@1,$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0098_1 from offset[58x32]; $204
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2084           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[132x32]; $205
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C203C           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[60x32]; $205
        sync.allwr                           ($1,$15)                                                // $205
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r76.0<1;0>:f      r4.0<1>:f        {Compacted,$7.src} // $205
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F103C           {A@1,$13} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0099_1 from offset[60x32]; $205
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r20.0<1;0>:f      r6.0<1>:f        {Compacted,$13.src} // $206
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F103E           {A@1,$14} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0100_1 from offset[62x32]; $206
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2088           {$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[136x32]; $207
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2040           {$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[64x32]; $207
        sync.allwr                           ($8,$10)                                                // $207
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r78.0<1;0>:f      r4.0<1>:f        {Compacted,$14.src} // $207
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1040           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0101_1 from offset[64x32]; $207
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r22.0<1;0>:f      r6.0<1>:f        {Compacted,$9.src} // $208
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1042           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0102_1 from offset[66x32]; $208
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C208C           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[140x32]; $209
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2044           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[68x32]; $209
        sync.allwr                           ($1,$15)                                                // $209
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r80.0<1;0>:f      r4.0<1>:f        {Compacted,$10.src} // $209
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1044           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0103_1 from offset[68x32]; $209
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r24.0<1;0>:f      r6.0<1>:f        {Compacted,$8.src} // $210
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1046           {A@1,$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0104_1 from offset[70x32]; $210
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2090           {$6} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[144x32]; $211
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2048           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[72x32]; $211
        sync.allwr                           ($2,$6)                                                 // $211
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r42.0<1;0>:f      r4.0<1>:f        {Compacted,$12.src} // $211
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1048           {A@1,$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0105_1 from offset[72x32]; $211
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r26.0<1;0>:f      r6.0<1>:f        {Compacted,$7.src} // $212
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F104A           {A@1,$13} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0106_1 from offset[74x32]; $212
        sync.allrd                           ($7,$13)                                                // $213
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x024C200C           {$14} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[12x32]; $213
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2094           {$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[148x32]; $213
        sync.nop                             null                             {Compacted,$9.dst}     // $213
        mad (16|M0)              r114.0<1>:f   r62.0<1;0>:f      r58.0<1;0>:f      r114.0<1>:f      {Compacted,$14.dst} // $213 R{} IR{}{O:15,O:14,O:12,},  R{} IR{}{O:15,O:14,O:12,},  {BC=2}
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C20E4           {$3} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[228x32]; $214
        mad (16|M16)             r116.0<1>:f   r64.0<1;0>:f      r4.0<1;0>:f       r116.0<1>:f      {Compacted,$3.dst} // $214 R{} IR{}{E:0,E:1,E:13,},  R{} IR{}{E:0,E:1,E:13,},  {BC=2}
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x024C2010           {A@1,$11} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[16x32]; $215
        mad (16|M0)              r118.0<1>:f   r62.0<1;0>:f      r60.0<1;0>:f      r118.0<1>:f      {Compacted,$11.dst} // $215
        mad (16|M16)             r120.0<1>:f   r64.0<1;0>:f      r6.0<1;0>:f       r120.0<1>:f      {Compacted} // $216
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2014           {A@2,$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[20x32]; $217
(W)     send.dc0 (16|M0)         r64      r3      null:0  0x0            0x022C1098           {A@1,$15} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0189_2 from offset[152x32]; $217
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C205C           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[92x32]; $217
        sync.allwr                           ($1,$15)                                                // $217
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r64.0<1;0>:f      r4.0<1>:f        {Compacted,$10.dst} // $217
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F105C           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0155_1 from offset[92x32]; $217
        sync.nop                             null                             {Compacted,$8.src}     // $218
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x022C10E8           {$9} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0190_2 from offset[232x32]; $218
        mad (16|M16)             r64.0<1>:f    r60.0<1;0>:f      r62.0<1;0>:f      r6.0<1>:f        {Compacted,$9.dst} // $218
        send.dc0 (16|M16)        null     r3      r64:2   0x0            0x020F105E           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0156_1 from offset[94x32]; $218
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2018           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[24x32]; $219
        sync.nop                             null                             {Compacted,$10.src}    // $219
(W)     send.dc0 (16|M0)         r64      r3      null:0  0x0            0x022C109A           {$1} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0189_3 from offset[154x32]; $219
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2060           {$0} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[96x32]; $219
        sync.allwr                           ($0,$1)                                                 // $219
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r64.0<1;0>:f      r4.0<1>:f        {Compacted,$15.dst} // $219
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1060           {A@1,$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0157_1 from offset[96x32]; $219
        sync.nop                             null                             {Compacted,$5.src}     // $220
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x022C10EA           {$12} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0190_3 from offset[234x32]; $220
        mad (16|M16)             r64.0<1>:f    r60.0<1;0>:f      r62.0<1;0>:f      r6.0<1>:f        {Compacted,$12.dst} // $220
        send.dc0 (16|M16)        null     r3      r64:2   0x0            0x020F1062           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0158_1 from offset[98x32]; $220
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C201C           {$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[28x32]; $221
        sync.nop                             null                             {Compacted,$4.src}     // $221
(W)     send.dc0 (16|M0)         r64      r3      null:0  0x0            0x022C109C           {$8} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0189_4 from offset[156x32]; $221
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2064           {$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[100x32]; $221
        sync.allwr                           ($8,$9)                                                 // $221
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r64.0<1;0>:f      r4.0<1>:f        {Compacted,$13.dst} // $221
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1064           {A@1,$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0159_1 from offset[100x32]; $221
        sync.nop                             null                             {Compacted,$7.src}     // $222
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x022C10EC           {$10} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0190_4 from offset[236x32]; $222
        mad (16|M16)             r64.0<1>:f    r60.0<1;0>:f      r62.0<1;0>:f      r6.0<1>:f        {Compacted,$10.dst} // $222
        send.dc0 (16|M16)        null     r3      r64:2   0x0            0x020F1066           {A@1,$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0160_1 from offset[102x32]; $222
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2020           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[32x32]; $223
        sync.nop                             null                             {Compacted,$15.src}    // $223
(W)     send.dc0 (16|M0)         r64      r3      null:0  0x0            0x022C109E           {$8} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0189_5 from offset[158x32]; $223
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2068           {$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[104x32]; $223
        sync.allwr                           ($8,$9)                                                 // $223
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r64.0<1;0>:f      r4.0<1>:f        {Compacted,$1.dst} // $223
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1068           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0161_1 from offset[104x32]; $223
        sync.nop                             null                             {Compacted,$10.src}    // $224
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x022C10EE           {$5} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0190_5 from offset[238x32]; $224
        mad (16|M16)             r64.0<1>:f    r60.0<1;0>:f      r62.0<1;0>:f      r6.0<1>:f        {Compacted,$5.dst} // $224
        send.dc0 (16|M16)        null     r3      r64:2   0x0            0x020F106A           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0162_1 from offset[106x32]; $224
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2024           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[36x32]; $225
        sync.nop                             null                             {Compacted,$4.src}     // $225
(W)     send.dc0 (16|M0)         r64      r3      null:0  0x0            0x022C10A0           {$1} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0189_6 from offset[160x32]; $225
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C206C           {$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[108x32]; $225
        sync.allwr                           ($1,$8)                                                 // $225
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r64.0<1;0>:f      r4.0<1>:f        {Compacted,$15.dst} // $225
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F106C           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0163_1 from offset[108x32]; $225
        sync.nop                             null                             {Compacted,$9.src}     // $226
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x022C10F0           {$6} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0190_6 from offset[240x32]; $226
        mad (16|M16)             r64.0<1>:f    r60.0<1;0>:f      r62.0<1;0>:f      r6.0<1>:f        {Compacted,$6.dst} // $226
        send.dc0 (16|M16)        null     r3      r64:2   0x0            0x020F106E           {A@1,$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0164_1 from offset[110x32]; $226
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2028           {$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[40x32]; $227
        sync.nop                             null                             {Compacted,$2.src}     // $227
(W)     send.dc0 (16|M0)         r64      r3      null:0  0x0            0x022C10A2           {$15} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0189_7 from offset[162x32]; $227
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2070           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[112x32]; $227
        sync.allwr                           ($1,$15)                                                // $227
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r64.0<1;0>:f      r4.0<1>:f        {Compacted,$10.dst} // $227
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1070           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0165_1 from offset[112x32]; $227
        sync.nop                             null                             {Compacted,$8.src}     // $228
(W)     send.dc0 (16|M0)         r62      r3      null:0  0x0            0x022C10F2           {$14} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0190_7 from offset[242x32]; $228
        mad (16|M16)             r64.0<1>:f    r60.0<1;0>:f      r62.0<1;0>:f      r6.0<1>:f        {Compacted,$14.dst} // $228
        send.dc0 (16|M16)        null     r3      r64:2   0x0            0x020F1072           {A@1,$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0166_1 from offset[114x32]; $228
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C202C           {$3} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[44x32]; $229
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2074           {$11} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[116x32]; $229
        sync.nop                             null                             {Compacted,$11.dst}    // $229
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r98.0<1;0>:f      r4.0<1>:f        {Compacted,$3.dst} // $229
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1074           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0167_1 from offset[116x32]; $229
        sync.nop                             null                             {Compacted,$4.src}     // $230
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r82.0<1;0>:f      r6.0<1>:f        {Compacted,$3.dst} // $230
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1076           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0168_1 from offset[118x32]; $230
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2030           {$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[48x32]; $231
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2078           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[120x32]; $231
        sync.allwr                           ($10,$15)                                               // $231
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r100.0<1;0>:f     r4.0<1>:f        {Compacted,$9.src} // $231
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1078           {A@1,$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0169_1 from offset[120x32]; $231
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r84.0<1;0>:f      r6.0<1>:f        {Compacted,$1.src} // $232
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F107A           {A@1,$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0170_1 from offset[122x32]; $232
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2034           {$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[52x32]; $233
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C207C           {$0} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[124x32]; $233
        sync.allwr                           ($0,$8)                                                 // $233
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r102.0<1;0>:f     r4.0<1>:f        {Compacted,$2.src} // $233
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F107C           {A@1,$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0171_1 from offset[124x32]; $233
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r86.0<1;0>:f      r6.0<1>:f        {Compacted,$7.src} // $234
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F107E           {A@1,$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0172_1 from offset[126x32]; $234
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2038           {$4} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[56x32]; $235
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2080           {$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[128x32]; $235
        sync.allwr                           ($4,$13)                                                // $235
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r104.0<1;0>:f     r4.0<1>:f        {Compacted,$12.src} // $235
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1080           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0173_1 from offset[128x32]; $235
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r88.0<1;0>:f      r6.0<1>:f        {Compacted,$9.src} // $236
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1082           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0174_1 from offset[130x32]; $236
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C203C           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[60x32]; $237
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2084           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[132x32]; $237
        sync.allwr                           ($1,$15)                                                // $237
        sync.nop                             null                             {Compacted,$10.src}    // $237
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r106.0<1;0>:f     r4.0<1>:f        {Compacted,$5.dst} // $237
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1084           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0175_1 from offset[132x32]; $237
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r90.0<1;0>:f      r6.0<1>:f        {Compacted,$8.src} // $238
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1086           {A@1,$2} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0176_1 from offset[134x32]; $238
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2040           {$7} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[64x32]; $239
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2088           {$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[136x32]; $239
        sync.allwr                           ($7,$9)                                                 // $239
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r108.0<1;0>:f     r4.0<1>:f        {Compacted,$2.src} // $239
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1088           {A@1,$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0177_1 from offset[136x32]; $239
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r92.0<1;0>:f      r6.0<1>:f        {Compacted,$5.src} // $240
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F108A           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0178_1 from offset[138x32]; $240
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2044           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[68x32]; $241
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C208C           {$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[140x32]; $241
        sync.allwr                           ($1,$15)                                                // $241
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r110.0<1;0>:f     r4.0<1>:f        {Compacted,$10.src} // $241
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F108C           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0179_1 from offset[140x32]; $241
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r94.0<1;0>:f      r6.0<1>:f        {Compacted,$8.src} // $242
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F108E           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0180_1 from offset[142x32]; $242
(W)     send.dc0 (16|M0)         r58      r3      null:0  0x0            0x024C2048           {$6} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[72x32]; $243
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2090           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[144x32]; $243
        sync.allwr                           ($2,$6)                                                 // $243
        mad (16|M0)              r62.0<1>:f    r58.0<1;0>:f      r112.0<1;0>:f     r4.0<1>:f        {Compacted,$9.src} // $243
        send.dc0 (16|M0)         null     r3      r62:2   0x0            0x020F1090           {A@1,$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0181_1 from offset[144x32]; $243
        mad (16|M16)             r62.0<1>:f    r60.0<1;0>:f      r96.0<1;0>:f      r6.0<1>:f        {Compacted,$5.src} // $244
        send.dc0 (16|M16)        null     r3      r62:2   0x0            0x020F1092           {A@1,$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0182_1 from offset[146x32]; $244
(W)     add (1|M0)               r8.1<1>:d     r8.1<0;1,0>:d     1:w               {Compacted,I@1}   // $245
(W)     cmp (16|M0)   (lt)f0.0   null<1>:d     r8.1<0;1,0>:d     r8.2<0;1,0>:d    {I@1}              // $246
(W)     cmp (16|M16)  (lt)f0.0   null<1>:d     r8.1<0;1,0>:d     r8.2<0;1,0>:d                       // $247
(f0.0)  goto.b (32|M0)                       _0_007            _0_009                                // $248
// B005: Preds:{B004, B002},  Succs:{}
_0_007:
        join (32|M0)                         L6784                                                   // 
L6784:
        sync.nop                             null                             {Compacted,$11.src}    // $250
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C200C           {$14} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[12x32]; $250
        sync.nop                             null                             {Compacted,$14.dst}    // $250
        sync.nop                             null                             {Compacted,$2.src}     // $250
        add (16|M0)              r58.0<1>:f    r4.0<1;1,0>:f     r42.0<1;1,0>:f   {Compacted,$0.dst} // $250
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F10A6           {A@1,$3} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0206_0 from offset[166x32]; $250
        sync.nop                             null                             {Compacted,$3.src}     // $251
        add (16|M16)             r58.0<1>:f    r6.0<1;1,0>:f     r26.0<1;1,0>:f   {Compacted,$5.dst} // $251
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F10A8           {A@1,$11} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0207_0 from offset[168x32]; $251
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2010           {$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[16x32]; $252
        sync.nop                             null                             {Compacted,$10.dst}    // $252
        add (16|M0)              r58.0<1>:f    r4.0<1;1,0>:f     r44.0<1;1,0>:f   {Compacted,$11.src} // $252
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F10AA           {A@1,$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0208_0 from offset[170x32]; $252
        add (16|M16)             r58.0<1>:f    r6.0<1;1,0>:f     r28.0<1;1,0>:f   {Compacted,$15.src} // $253
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F10AC           {A@1,$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0209_0 from offset[172x32]; $253
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2014           {$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[20x32]; $254
        sync.nop                             null                             {Compacted,$8.dst}     // $254
        add (16|M0)              r58.0<1>:f    r4.0<1;1,0>:f     r46.0<1;1,0>:f   {Compacted,$1.src} // $254
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F10AE           {A@1,$0} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0210_0 from offset[174x32]; $254
        add (16|M16)             r58.0<1>:f    r6.0<1;1,0>:f     r30.0<1;1,0>:f   {Compacted,$0.src} // $255
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F10B0           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0211_0 from offset[176x32]; $255
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2018           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[24x32]; $256
        sync.nop                             null                             {Compacted,$2.dst}     // $256
        add (16|M0)              r58.0<1>:f    r4.0<1;1,0>:f     r48.0<1;1,0>:f   {Compacted,$9.src} // $256
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F10B2           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0212_0 from offset[178x32]; $256
        add (16|M16)             r58.0<1>:f    r6.0<1;1,0>:f     r32.0<1;1,0>:f   {Compacted,$10.src} // $257
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F10B4           {A@1,$4} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0213_0 from offset[180x32]; $257
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C201C           {$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[28x32]; $258
        sync.nop                             null                             {Compacted,$13.dst}    // $258
        add (16|M0)              r58.0<1>:f    r4.0<1;1,0>:f     r50.0<1;1,0>:f   {Compacted,$4.dst} // $258
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F10B6           {A@1,$5} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0214_0 from offset[182x32]; $258
        sync.nop                             null                             {Compacted,$5.src}     // $259
        add (16|M16)             r58.0<1>:f    r6.0<1;1,0>:f     r34.0<1;1,0>:f   {Compacted,$11.dst} // $259
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F10B8           {A@1,$12} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0215_0 from offset[184x32]; $259
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2020           {$3} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[32x32]; $260
        sync.nop                             null                             {Compacted,$3.dst}     // $260
        add (16|M0)              r58.0<1>:f    r4.0<1;1,0>:f     r52.0<1;1,0>:f   {Compacted,$12.src} // $260
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F10BA           {A@1,$11} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0216_0 from offset[186x32]; $260
        add (16|M16)             r58.0<1>:f    r6.0<1;1,0>:f     r36.0<1;1,0>:f   {Compacted,$11.src} // $261
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F10BC           {A@1,$7} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0217_0 from offset[188x32]; $261
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2024           {$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[36x32]; $262
        sync.nop                             null                             {Compacted,$15.dst}    // $262
        add (16|M0)              r58.0<1>:f    r4.0<1;1,0>:f     r54.0<1;1,0>:f   {Compacted,$7.src} // $262
        send.dc0 (16|M0)         null     r3      r58:2   0x0            0x020F10BE           {A@1,$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0218_0 from offset[190x32]; $262
        add (16|M16)             r58.0<1>:f    r6.0<1;1,0>:f     r38.0<1;1,0>:f   {Compacted,$1.src} // $263
        send.dc0 (16|M16)        null     r3      r58:2   0x0            0x020F10C0           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0219_0 from offset[192x32]; $263
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2028           {$0} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[40x32]; $264
        add (16|M0)              r42.0<1>:f    r4.0<1;1,0>:f     r56.0<1;1,0>:f   {Compacted,$0.dst} // $264
        send.dc0 (16|M0)         null     r3      r42:2   0x0            0x020F10C2           {A@1,$9} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0220_0 from offset[194x32]; $264
        add (16|M16)             r30.0<1>:f    r6.0<1;1,0>:f     r40.0<1;1,0>:f   {Compacted}        // $265
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C202C           {A@1,$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[44x32]; $266
        sync.nop                             null                             {Compacted,$2.dst}     // $266
        add (16|M0)              r26.0<1>:f    r4.0<1;1,0>:f     r66.0<1;1,0>:f   {Compacted,$6.dst} // $266
        send.dc0 (16|M0)         null     r3      r26:2   0x0            0x020F10C4           {A@1,$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0222_0 from offset[196x32]; $266
        sync.nop                             null                             {Compacted,$6.src}     // $267
        add (16|M16)             r26.0<1>:f    r6.0<1;1,0>:f     r10.0<1;1,0>:f   {Compacted,$12.dst} // $267
        send.dc0 (16|M16)        null     r3      r26:2   0x0            0x020F10C6           {A@1,$10} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0223_0 from offset[198x32]; $267
        sync.nop                             null                             {Compacted,$10.src}    // $268
(W)     send.dc0 (16|M0)         r26      r3      null:0  0x0            0x024C2030           {$4} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[48x32]; $268
        add (16|M0)              r4.0<1>:f     r26.0<1;1,0>:f    r68.0<1;1,0>:f   {Compacted,$4.dst} // $268
        send.dc0 (16|M0)         null     r3      r4:2    0x0            0x020F10C8           {A@1,$15} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0224_0 from offset[200x32]; $268
        add (16|M16)             r4.0<1>:f     r28.0<1;1,0>:f    r12.0<1;1,0>:f   {Compacted,$15.src} // $269
(W)     send.dc0 (16|M0)         r26      r3      null:0  0x0            0x024C2034           {A@1,$5} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[52x32]; $270
        add (16|M0)              r32.0<1>:f    r26.0<1;1,0>:f    r70.0<1;1,0>:f   {Compacted,$5.dst} // $270
        add (16|M16)             r6.0<1>:f     r28.0<1;1,0>:f    r14.0<1;1,0>:f   {Compacted}        // $271
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F10CA           {A@1,$14} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0227_0 from offset[202x32]; $271
(W)     send.dc0 (16|M0)         r26      r3      null:0  0x0            0x024C2038           {$12} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[56x32]; $272
        add (16|M0)              r34.0<1>:f    r26.0<1;1,0>:f    r72.0<1;1,0>:f   {Compacted,$12.dst} // $272
        add (16|M16)             r6.0<1>:f     r28.0<1;1,0>:f    r16.0<1;1,0>:f   {Compacted,$14.src} // $273
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F10CC           {A@1,$11} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0229_0 from offset[204x32]; $273
(W)     send.dc0 (16|M0)         r26      r3      null:0  0x0            0x024C203C           {$7} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[60x32]; $274
        sync.nop                             null                             {Compacted,$7.dst}     // $274
        add (16|M0)              r36.0<1>:f    r26.0<1;1,0>:f    r74.0<1;1,0>:f   {Compacted,$14.dst} // $274
        add (16|M16)             r6.0<1>:f     r28.0<1;1,0>:f    r18.0<1;1,0>:f   {Compacted,$11.src} // $275
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F10CE           {A@1,$1} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0231_0 from offset[206x32]; $275
(W)     send.dc0 (16|M0)         r26      r3      null:0  0x0            0x024C2040           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[64x32]; $276
        sync.nop                             null                             {Compacted,$2.dst}     // $276
        add (16|M0)              r58.0<1>:f    r26.0<1;1,0>:f    r76.0<1;1,0>:f   {Compacted,$8.src} // $276
        add (16|M16)             r6.0<1>:f     r28.0<1;1,0>:f    r20.0<1;1,0>:f   {Compacted,$1.src} // $277
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F10D0           {A@1,$8} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0233_0 from offset[208x32]; $277
(W)     send.dc0 (16|M0)         r26      r3      null:0  0x0            0x024C2044           {$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[68x32]; $278
        add (16|M0)              r122.0<1>:f   r26.0<1;1,0>:f    r78.0<1;1,0>:f   {Compacted,$9.dst} // $278
        add (16|M16)             r6.0<1>:f     r28.0<1;1,0>:f    r22.0<1;1,0>:f   {Compacted,$8.src} // $279
        send.dc0 (16|M16)        null     r3      r6:2    0x0            0x020F10D2           {A@1,$6} // wr:1h+2, rd:0; hword scratch block write x2 //  scratch space spill: SP_GRF_V0235_0 from offset[210x32]; $279
(W)     send.dc0 (16|M0)         r26      r3      null:0  0x0            0x024C2048           {$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[72x32]; $280
        add (16|M0)              r44.0<1>:f    r26.0<1;1,0>:f    r80.0<1;1,0>:f   {Compacted,$10.dst} // $280
        add (16|M16)             r14.0<1>:f    r28.0<1;1,0>:f    r24.0<1;1,0>:f   {Compacted}        // $281
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20A6           {$4} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[166x32]; $282
        sync.nop                             null                             {Compacted,$4.dst}     // $282
        add (16|M0)              r42.0<1>:f    r9.0<1;1,0>:f     r114.0<1;1,0>:f  {Compacted,$9.src} // $282
        add (16|M16)             r46.0<1>:f    r11.0<1;1,0>:f    r116.0<1;1,0>:f  {Compacted}        // $283
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20AA           {A@1,$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[170x32]; $284
        add (16|M0)              r72.0<1>:f    r9.0<1;1,0>:f     r118.0<1;1,0>:f  {Compacted,$13.dst} // $284
        add (16|M16)             r60.0<1>:f    r11.0<1;1,0>:f    r120.0<1;1,0>:f  {Compacted}        // $285
(W)     send.dc0 (16|M0)         r16      r3      null:0  0x0            0x024C20AE           {$3} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[174x32]; $286
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C205C           {A@1,$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[92x32]; $286
        sync.allwr                           ($3,$15)                                                // $286
        add (16|M0)              r62.0<1>:f    r16.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$12.src} // $286
        add (16|M16)             r80.0<1>:f    r18.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $287
(W)     send.dc0 (16|M0)         r16      r3      null:0  0x0            0x024C20B2           {A@1,$14} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[178x32]; $288
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C2060           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[96x32]; $288
        sync.nop                             null                             {Compacted,$2.dst}     // $288
        add (16|M0)              r48.0<1>:f    r16.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$14.dst} // $288
        add (16|M16)             r64.0<1>:f    r18.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $289
(W)     send.dc0 (16|M0)         r16      r3      null:0  0x0            0x024C20B6           {A@1,$11} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[182x32]; $290
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C2064           {$0} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[100x32]; $290
        sync.nop                             null                             {Compacted,$0.dst}     // $290
        add (16|M0)              r50.0<1>:f    r16.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$11.dst} // $290
        add (16|M16)             r66.0<1>:f    r18.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $291
(W)     send.dc0 (16|M0)         r16      r3      null:0  0x0            0x024C20BA           {A@1,$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[186x32]; $292
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C2068           {$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[104x32]; $292
        sync.nop                             null                             {Compacted,$8.dst}     // $292
        add (16|M0)              r52.0<1>:f    r16.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$1.dst} // $292
        add (16|M16)             r68.0<1>:f    r18.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $293
(W)     send.dc0 (16|M0)         r16      r3      null:0  0x0            0x024C20BE           {A@1,$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[190x32]; $294
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C206C           {$12} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[108x32]; $294
        sync.nop                             null                             {Compacted,$12.dst}    // $294
        add (16|M0)              r54.0<1>:f    r16.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$10.dst} // $294
        add (16|M16)             r70.0<1>:f    r18.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $295
(W)     send.dc0 (16|M0)         r16      r3      null:0  0x0            0x024C20C2           {A@1,$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[194x32]; $296
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C2070           {$14} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[112x32]; $296
        sync.nop                             null                             {Compacted,$14.dst}    // $296
        add (16|M0)              r56.0<1>:f    r16.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$13.dst} // $296
        add (16|M16)             r28.0<1>:f    r30.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $297
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C2074           {A@1,$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[116x32]; $298
        add (16|M0)              r26.0<1>:f    r18.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$15.dst} // $298
(W)     send.dc0 (16|M0)         r16      r3      null:0  0x0            0x024C20C6           {A@1,$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[198x32]; $299
        add (16|M16)             r76.0<1>:f    r16.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted,$1.dst} // $299
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C2078           {A@1,$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[120x32]; $300
        add (16|M0)              r78.0<1>:f    r18.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$2.dst} // $300
        add (16|M16)             r74.0<1>:f    r4.0<1;1,0>:f     r11.0<1;1,0>:f   {Compacted}        // $301
        sync.nop                             null                             {Compacted,$6.src}     // $302
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C207C           {A@1,$4} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[124x32]; $302
        add (16|M0)              r40.0<1>:f    r32.0<1;1,0>:f    r4.0<1;1,0>:f    {Compacted,$4.dst} // $302
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20CA           {$7} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[202x32]; $303
        add (16|M16)             r30.0<1>:f    r9.0<1;1,0>:f     r6.0<1;1,0>:f    {Compacted,$7.dst} // $303
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2080           {A@1,$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[128x32]; $304
        add (16|M0)              r38.0<1>:f    r34.0<1;1,0>:f    r4.0<1;1,0>:f    {Compacted,$8.dst} // $304
        add (16|M16)             r32.0<1>:f    r11.0<1;1,0>:f    r6.0<1;1,0>:f    {Compacted}        // $305
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2084           {A@1,$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[132x32]; $306
        add (16|M0)              r18.0<1>:f    r36.0<1;1,0>:f    r4.0<1;1,0>:f    {Compacted,$9.dst} // $306
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20CE           {$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[206x32]; $307
        add (16|M16)             r34.0<1>:f    r9.0<1;1,0>:f     r6.0<1;1,0>:f    {Compacted,$10.dst} // $307
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C2088           {A@1,$12} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[136x32]; $308
        add (16|M0)              r20.0<1>:f    r58.0<1;1,0>:f    r4.0<1;1,0>:f    {Compacted,$12.dst} // $308
        add (16|M16)             r36.0<1>:f    r11.0<1;1,0>:f    r6.0<1;1,0>:f    {Compacted}        // $309
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x024C208C           {A@1,$13} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[140x32]; $310
        add (16|M0)              r22.0<1>:f    r122.0<1;1,0>:f   r4.0<1;1,0>:f    {Compacted,$13.dst} // $310
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x022C10D2           {$14} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill: FL_GRF_V0235_0 from offset[210x32]; $311
        add (16|M16)             r24.0<1>:f    r9.0<1;1,0>:f     r6.0<1;1,0>:f    {Compacted,$14.dst} // $311
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C2090           {A@1,$15} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[144x32]; $312
        add (16|M0)              acc0.0<1>:f   r44.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$15.dst} // $312
        add (16|M16)             acc2.0<1>:f   r14.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $313
(W)     send.dc0 (16|M0)         r13      r3      null:0  0x0            0x024C2094           {A@1,$1} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[148x32]; $314
        add (16|M0)              r42.0<1>:f    r42.0<1;1,0>:f    r13.0<1;1,0>:f   {Compacted,$1.dst} // $314
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20E4           {$2} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[228x32]; $315
        add (16|M16)             r58.0<1>:f    r46.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$2.dst} // $315
        add (16|M0)              r44.0<1>:f    r72.0<1;1,0>:f    r15.0<1;1,0>:f   {Compacted}        // $316
        add (16|M16)             r60.0<1>:f    r60.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $317
(W)     send.dc0 (16|M0)         r13      r3      null:0  0x0            0x024C2098           {A@2,$4} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[152x32]; $318
        add (16|M0)              r46.0<1>:f    r62.0<1;1,0>:f    r13.0<1;1,0>:f   {Compacted,$4.dst} // $318
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20E8           {A@2,$6} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[232x32]; $319
        add (16|M16)             r62.0<1>:f    r80.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$6.dst} // $319
        add (16|M0)              r48.0<1>:f    r48.0<1;1,0>:f    r15.0<1;1,0>:f   {Compacted}        // $320
        add (16|M16)             r64.0<1>:f    r64.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $321
(W)     send.dc0 (16|M0)         r13      r3      null:0  0x0            0x024C209C           {A@2,$7} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[156x32]; $322
        add (16|M0)              r50.0<1>:f    r50.0<1;1,0>:f    r13.0<1;1,0>:f   {Compacted,$7.dst} // $322
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20EC           {A@2,$8} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[236x32]; $323
        add (16|M16)             r66.0<1>:f    r66.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$8.dst} // $323
        add (16|M0)              r52.0<1>:f    r52.0<1;1,0>:f    r15.0<1;1,0>:f   {Compacted}        // $324
        add (16|M16)             r68.0<1>:f    r68.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $325
(W)     send.dc0 (16|M0)         r13      r3      null:0  0x0            0x024C20A0           {A@2,$9} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[160x32]; $326
        add (16|M0)              r54.0<1>:f    r54.0<1;1,0>:f    r13.0<1;1,0>:f   {Compacted,$9.dst} // $326
(W)     send.dc0 (16|M0)         r9       r3      null:0  0x0            0x024C20F0           {A@2,$10} // wr:1h+0, rd:4; hword scratch block read x4 //  scratch space fill:  from offset[240x32]; $327
        add (16|M16)             r70.0<1>:f    r70.0<1;1,0>:f    r9.0<1;1,0>:f    {Compacted,$10.dst} // $327
        add (16|M0)              r56.0<1>:f    r56.0<1;1,0>:f    r15.0<1;1,0>:f   {Compacted}        // $328
        add (16|M16)             r72.0<1>:f    r28.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted}        // $329
        add (16|M0)              r10.0<1>:f    r26.0<1;1,0>:f    r98.0<1;1,0>:f   {Compacted}        // $330
        add (16|M16)             r26.0<1>:f    r76.0<1;1,0>:f    r82.0<1;1,0>:f   {Compacted}        // $331
        add (16|M0)              r12.0<1>:f    r78.0<1;1,0>:f    r100.0<1;1,0>:f  {Compacted}        // $332
        add (16|M16)             r28.0<1>:f    r74.0<1;1,0>:f    r84.0<1;1,0>:f   {Compacted}        // $333
        add (16|M0)              r14.0<1>:f    r40.0<1;1,0>:f    r102.0<1;1,0>:f  {Compacted}        // $334
        add (16|M16)             r30.0<1>:f    r30.0<1;1,0>:f    r86.0<1;1,0>:f   {Compacted}        // $335
        add (16|M0)              r16.0<1>:f    r38.0<1;1,0>:f    r104.0<1;1,0>:f  {Compacted}        // $336
        add (16|M16)             r32.0<1>:f    r32.0<1;1,0>:f    r88.0<1;1,0>:f   {Compacted}        // $337
        add (16|M0)              r18.0<1>:f    r18.0<1;1,0>:f    r106.0<1;1,0>:f  {Compacted,$5.dst} // $338
        add (16|M16)             r34.0<1>:f    r34.0<1;1,0>:f    r90.0<1;1,0>:f   {Compacted,$11.dst} // $339
        add (16|M0)              r20.0<1>:f    r20.0<1;1,0>:f    r108.0<1;1,0>:f  {Compacted}        // $340
        add (16|M16)             r36.0<1>:f    r36.0<1;1,0>:f    r92.0<1;1,0>:f   {Compacted}        // $341
        add (16|M0)              r22.0<1>:f    r22.0<1;1,0>:f    r110.0<1;1,0>:f  {Compacted}        // $342
        add (16|M16)             r38.0<1>:f    r24.0<1;1,0>:f    r94.0<1;1,0>:f   {Compacted}        // $343
        add (16|M0)              r24.0<1>:f    acc0.0<1;1,0>:f   r112.0<1;1,0>:f  {Compacted}        // $344
        add (16|M16)             r40.0<1>:f    acc2.0<1;1,0>:f   r96.0<1;1,0>:f   {Compacted}        // $345
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x022C1004           {$12} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill:  from offset[4x32]; $379
        send.dc1 (16|M0)         null     r4      r42:8   0x0            0x04025000           {$12} // wr:2+8, rd:0; untyped surface write with xyzw // $379
        add (16|M0)              r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$12.src}      // $380
        send.dc1 (16|M0)         null     r4      r50:8   0x0            0x04025000           {A@1,$13} // wr:2+8, rd:0; untyped surface write with xyzw // $382
        sync.nop                             null                             {Compacted,$13.src}    // $384
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x022C1006           {$14} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill:  from offset[6x32]; $384
        send.dc1 (16|M16)        null     r4      r58:8   0x0            0x04025000           {$14} // wr:2+8, rd:0; untyped surface write with xyzw // $384
        add (16|M16)             r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$14.src}      // $385
        send.dc1 (16|M16)        null     r4      r66:8   0x0            0x04025000           {A@1,$15} // wr:2+8, rd:0; untyped surface write with xyzw // $387
        sync.nop                             null                             {Compacted,$15.src}    // $389
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x022C1008           {$0} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill:  from offset[8x32]; $389
        send.dc1 (16|M0)         null     r4      r10:8   0x0            0x04025000           {A@7,$0} // wr:2+8, rd:0; untyped surface write with xyzw // $389
        add (16|M0)              r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$0.src}       // $390
        send.dc1 (16|M0)         null     r4      r18:8   0x0            0x04025000           {A@1,$1} // wr:2+8, rd:0; untyped surface write with xyzw // $392
        sync.nop                             null                             {Compacted,$1.src}     // $394
(W)     send.dc0 (16|M0)         r4       r3      null:0  0x0            0x022C100A           {$2} // wr:1h+0, rd:2; hword scratch block read x2 //  scratch space fill:  from offset[10x32]; $394
        send.dc1 (16|M16)        null     r4      r26:8   0x0            0x04025000           {$2} // wr:2+8, rd:0; untyped surface write with xyzw // $394
        add (16|M16)             r4.0<1>:ud    r4.0<1;1,0>:ud    0x10:uw              {$2.src}       // $395
        send.dc1 (16|M16)        null     r4      r34:8   0x0            0x04025000           {A@1,$3} // wr:2+8, rd:0; untyped surface write with xyzw // $397
(W)     mov (8|M0)               r112.0<1>:ud  r3.0<1;1,0>:ud                                        // $398
(W)     send.ugm (1|M0)          r2       r3      null:0  0x0            0x0214031F           {$4} // wr:1+0, rd:1; fence.ugm.none.local // $398
(W)     mov (8|M0)               null<1>:ud    r2.0<1;1,0>:ud                   {$4.dst}             //  memory fence commit; $398
(W)     send.gtwy (8|M0)         null     r112    null:0  0x0            0x02000010           {EOT,A@1} // wr:1+0, rd:0; end of thread // $398
L9264:
        nop                                                                                          // $398


//.BankConflicts: 7
//.BankConflicts.SameBank: 4
//.BankConflicts.TwoSrc: 0
//.SIMD16ReadSuppressions: 0
//.SIMD8s: 938
//
//.RMWs: 0
//
//.accSubDef: 2
//.accSubUse: 2
//.accSubCandidateDef: 41
//.accSubCandidateUse: 41
