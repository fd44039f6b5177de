//.kernel matrix
//.platform DG2
//.thread_config numGRF=128, numAcc=4, numSWSB=16
//.options_string "-noschedule "
//.instCount 107
//.RA type	TRIVIAL_RA


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0039    | :w x 16  |     32 | r1       | general    |
// | V0040    | :w x 16  |     32 | r2       | general    |
// | V0041    | :w x 16  |     32 | r3       | general    |
// | V0037    | :d x 8   |     32 | r4       | general    |
// | V0078    | :uq      |      8 | r5       | general    |
// | V0079    | :uq      |      8 | r5+8     | general    |
// | V0080    | :uq      |      8 | r5+16    | general    |
// | V0034    | :d       |      4 | r5+24    | general    |
// | V0042    | :uq      |      8 | r6       | general    |
// | V0043    | :d       |      4 | r6+8     | general    |
// | V0044    | :d       |      4 | r6+12    | general    |
// | V0045    | :d       |      4 | r6+16    | general    |
// | V0038    | :d x 3   |     12 | r6+20    | general    |
// +----------+----------+--------+----------+------------+


// B000: Preds:{},  Succs:{B001}
per_thread_prolog:
(W)     mov (8|M0)               r127.0<1>:ud  0x0:ud                                                // 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       // 
(W)     and (1|M0)               r127.0<1>:uw  r0.4<0;1,0>:uw    0xFF:uw                             // 
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x40:uw              {I@2}          // 
(W)     mad (1|M0)               r127.2<1>:ud  r127.2<0;0>:ud    r127.0<0;0>:uw    0x60:uw              {I@1} // 
(W)     mov (8|M0)               r4.0<1>:ud    r1.0<1;1,0>:ud                                        // 
(W)     send.dc0 (8|M0)          r1       r127    null:0  0x0            0x022843FD           {A@1,$0} // wr:1h+0, rd:2; oword aligned block read x4 // $93
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x40:uw              {$0.src}       // 
(W)     send.dc0 (8|M0)          r3       r127    null:0  0x0            0x021842FD           {A@1,$1} // wr:1h+0, rd:1; oword aligned block read x2 // $93
        nop                                                                                          // 
        nop                                                                                          // 
        nop                                                                                          // 
// B001: Preds:{B000},  Succs:{B002}
// cross_thread_prolog:
(W)     mov (8|M0)               r127.0<1>:ud  0x0:ud                              {$1.src}          // 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       // 
(W)     send.dc0 (8|M0)          r5       r127    null:0  0x0            0x022843FD           {A@1,$2} // wr:1h+0, rd:2; oword aligned block read x4 // $93
// B002: Preds:{B001},  Succs:{B003, B004}
// _main:
(W)     mov (8|M0)               r2.0<1>:ud    r0.0<1;1,0>:ud                   {$0.dst}             // $1
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {A@1}         // $1
        sync.nop                             null                             {Compacted,A@1}        // $2
        sync.nop                             null                             {Compacted,$2.dst}     // $2
(W)     mul (1|M0)               acc0.0<1>:d   r6.5<0;1,0>:d     r2.2<0;1,0>:uw   {A@1}              // $2
(W)     mach (1|M0)              r3.0<1>:d     r6.5<0;1,0>:d     r2.1<0;1,0>:d    {$1.dst}           // $4
        add (8|M0)               r7.0<1>:d     r3.0<0;1,0>:d     r1.0<1;1,0>:uw   {I@1}              // $4
        add3 (8|M0)              r8.0<1>:d     r3.0<0;0>:d       r1.0<1;0>:uw      r4.0<0>:d         // $5
(W)     cmp (8|M0)    (gt)f0.0   null<1>:d     r5.6<0;1,0>:d     0:w                                 // $6
(f0.0)  goto (8|M0)                          _0_007            _0_007                                // $7
// B003: [inDivergent],  Preds:{B002},  Succs:{B006}
_0_008:
(W)     mov (8|M0)               r17.0<1>:d    0:w                                                   // $9
        mov (8|M0)               r9.0<1>:f     r17.0<0;1,0>:f                   {Compacted,I@1}      // $11
        mov (8|M0)               r10.0<1>:d    r17.1<0;1,0>:d                                        // $12
        mov (8|M0)               r11.0<1>:d    r17.2<0;1,0>:d                                        // $13
        mov (8|M0)               r12.0<1>:d    r17.3<0;1,0>:d                                        // $14
        mov (8|M0)               r13.0<1>:d    r17.4<0;1,0>:d                                        // $15
        mov (8|M0)               r14.0<1>:d    r17.5<0;1,0>:d                                        // $16
        mov (8|M0)               r15.0<1>:d    r17.6<0;1,0>:d                                        // $17
        mov (8|M0)               r16.0<1>:d    r17.7<0;1,0>:d                                        // $18
        mov (8|M0)               r18.0<1>:f    r17.0<0;1,0>:f                   {Compacted}          // $19
        mov (8|M0)               r19.0<1>:d    r17.1<0;1,0>:d                                        // $20
        mov (8|M0)               r20.0<1>:d    r17.2<0;1,0>:d                                        // $21
        mov (8|M0)               r21.0<1>:d    r17.3<0;1,0>:d                                        // $22
        mov (8|M0)               r22.0<1>:d    r17.4<0;1,0>:d                                        // $23
        mov (8|M0)               r23.0<1>:d    r17.5<0;1,0>:d                                        // $24
        mov (8|M0)               r24.0<1>:d    r17.6<0;1,0>:d                                        // $25
        mov (8|M0)               r25.0<1>:d    r17.7<0;1,0>:d                                        // $26
        goto (8|M0)                          _0_007            _0_009                                // $27
// B004: [inDivergent],  Preds:{B002},  Succs:{B005}
_0_007:
        join (8|M0)                          _0_009                                                  // 
L672:
(W)     mov (8|M0)               r26.0<1>:d    0:w                                                   // $29
        mov (8|M0)               r9.0<1>:f     r26.0<0;1,0>:f                   {Compacted,I@1}      // $31
        mov (8|M0)               r10.0<1>:d    r26.1<0;1,0>:d                                        // $32
        mov (8|M0)               r11.0<1>:d    r26.2<0;1,0>:d                                        // $33
        mov (8|M0)               r12.0<1>:d    r26.3<0;1,0>:d                                        // $34
        mov (8|M0)               r13.0<1>:d    r26.4<0;1,0>:d                                        // $35
        mov (8|M0)               r14.0<1>:d    r26.5<0;1,0>:d                                        // $36
        mov (8|M0)               r15.0<1>:d    r26.6<0;1,0>:d                                        // $37
        mov (8|M0)               r16.0<1>:d    r26.7<0;1,0>:d                                        // $38
        mov (8|M0)               r18.0<1>:f    r26.0<0;1,0>:f                   {Compacted}          // $39
        mov (8|M0)               r19.0<1>:d    r26.1<0;1,0>:d                                        // $40
        mov (8|M0)               r20.0<1>:d    r26.2<0;1,0>:d                                        // $41
        mov (8|M0)               r21.0<1>:d    r26.3<0;1,0>:d                                        // $42
        mov (8|M0)               r22.0<1>:d    r26.4<0;1,0>:d                                        // $43
        mov (8|M0)               r23.0<1>:d    r26.5<0;1,0>:d                                        // $44
        mov (8|M0)               r24.0<1>:d    r26.6<0;1,0>:d                                        // $45
        mov (8|M0)               r25.0<1>:d    r26.7<0;1,0>:d                                        // $46
(W)     mov (1|M0)               r3.1<1>:d     0:w                                                   // $47
// B005: [inDivergent],  Preds:{B005, B004},  Succs:{B006, B005}
_0_010:
(W)     shl (1|M0)               r3.2<1>:d     r3.1<0;1,0>:d     6:w               {I@1}             // $49
        add3 (8|M0)              acc0.0<1>:d   r7.0<1;0>:d       r4.0<0;0>:d       r3.2<0>:d        {I@1} // $50
        shl (8|M0)               r27.0<1>:d    acc0.0<1;1,0>:d   5:w                                 // $51
        add (8|M0)               r27.0<1>:d    r27.0<1;1,0>:d    r6.3<0;1,0>:d    {Compacted,I@1}    // $52
        sync.nop                             null                             {Compacted,$4.src}     // $54
        send.dc1 (8|M0)          r28      r27     null:0  0x0            0x02406001           {A@1,$5} // wr:1+0, rd:4; untyped surface read with xyzw // $54
        add (8|M0)               r36.0<1>:ud   r27.0<1;1,0>:ud   0x10:uw                             // $55
        send.dc1 (8|M0)          r32      r36     null:0  0x0            0x02406001           {A@1,$6} // wr:1+0, rd:4; untyped surface read with xyzw // $57
        add3 (8|M0)              acc0.0<1>:d   r7.0<1;0>:d       r4.0<0;0>:d       r3.1<0>:d         // $58
        shl (8|M0)               r37.0<1>:d    acc0.0<1;1,0>:d   5:w                                 // $59
        add (8|M0)               r37.0<1>:d    r37.0<1;1,0>:d    r6.2<0;1,0>:d    {Compacted,I@1}    // $60
        sync.nop                             null                             {Compacted,$3.src}     // $62
        send.dc1 (8|M0)          r38      r37     null:0  0x0            0x02406000           {A@1,$7} // wr:1+0, rd:4; untyped surface read with xyzw // $62
        add (8|M0)               r46.0<1>:ud   r37.0<1;1,0>:ud   0x10:uw                             // $63
        send.dc1 (8|M0)          r42      r46     null:0  0x0            0x02406000           {A@1,$8} // wr:1+0, rd:4; untyped surface read with xyzw // $65
        mov (8|M0)               r28.0<1>:ud   r28.0<8;8,1>:ud                  {$5.dst}             // $66
        sync.nop                             null                             {Compacted,A@1}        // $66
        sync.allwr                           ($6,$7,$8)                                              // $66
        dpas.8x8 (8|M0)          r18:d         r18:d             r28:b             r38.0:b          {$3} // $66
        add3 (8|M0)              acc0.0<1>:d   r8.0<1;0>:d       r3.1<0;0>:d       16:w               // $67
        shl (8|M0)               r47.0<1>:d    acc0.0<1;1,0>:d   5:w                                 // $68
        add (8|M0)               r47.0<1>:d    r47.0<1;1,0>:d    r6.2<0;1,0>:d    {Compacted,I@1}    // $69
        send.dc1 (8|M0)          r48      r47     null:0  0x0            0x02406000           {A@1,$9} // wr:1+0, rd:4; untyped surface read with xyzw // $71
        add (8|M0)               r56.0<1>:ud   r47.0<1;1,0>:ud   0x10:uw                             // $72
        send.dc1 (8|M0)          r52      r56     null:0  0x0            0x02406000           {A@1,$10} // wr:1+0, rd:4; untyped surface read with xyzw // $74
        sync.allwr                           ($9,$10)                                                // $75
        dpas.8x8 (8|M0)          r9:d          r9:d              r28:b             r48.0:b          {$4} // $75 R{} IR{}{E:2,E:7,E:12,},  R{} IR{}{O:2,E:7,E:12,},  {BC=1}
(W)     add (1|M0)               r3.1<1>:d     r3.1<0;1,0>:d     1:w               {Compacted}       // $76
(W)     cmp (8|M0)    (lt)f0.1   null<1>:d     r3.1<0;1,0>:d     r5.6<0;1,0>:d    {I@1}              // $77
(f0.1)  goto.b (8|M0)                        _0_009            _0_010                                // $78
// B006: Preds:{B005, B003},  Succs:{}
_0_009:
        join (8|M0)                          L1384                                                   // 
L1384:
        shl (8|M0)               r57.0<1>:d    r8.0<1;1,0>:d     6:w               {Compacted}       // $80
        add (8|M0)               r58.0<1>:d    r57.0<1;1,0>:d    r6.4<0;1,0>:d    {Compacted,I@1}    // $81
        send.dc1 (8|M0)          null     r58     r18:4   0x0            0x02026002           {A@1,$3} // wr:1+4, rd:0; untyped surface write with xyzw // $83
        add (8|M0)               r59.0<1>:ud   r58.0<1;1,0>:ud   0x10:uw                             // $84
        send.dc1 (8|M0)          null     r59     r22:4   0x0            0x02026002           {A@1,$11} // wr:1+4, rd:0; untyped surface write with xyzw // $86
        add3 (8|M0)              r60.0<1>:d    r57.0<1;0>:d      r6.4<0;0>:d       32:w               // $87
        send.dc1 (8|M0)          null     r60     r9:4    0x0            0x02026002           {A@1,$4} // wr:1+4, rd:0; untyped surface write with xyzw // $89
        add (8|M0)               r61.0<1>:ud   r60.0<1;1,0>:ud   0x10:uw                             // $90
        send.dc1 (8|M0)          null     r61     r13:4   0x0            0x02026002           {A@1,$12} // wr:1+4, rd:0; untyped surface write with xyzw // $92
(W)     mov (8|M0)               r127.0<1>:f   r2.0<1;1,0>:f                    {Compacted}          // $93
(W)     send.ugm (1|M0)          r62      r2      null:0  0x0            0x0214031F           {$13} // wr:1+0, rd:1; fence.ugm.none.local // $93
(W)     mov (8|M0)               null<1>:ud    r62.0<1;1,0>:ud                  {$13.dst}            //  memory fence commit; $93
(W)     send.gtwy (8|M0)         null     r127    null:0  0x0            0x02000010           {EOT,A@1} // wr:1+0, rd:0; end of thread // $93
L1568:
        nop                                                                                          // $93


//.BankConflicts: 1
//.BankConflicts.SameBank: 1
//.BankConflicts.TwoSrc: 0
//.SIMD16ReadSuppressions: 0
//.SIMD8s: 109
//
//.RMWs: 0
//
//.accSubDef: 3
//.accSubUse: 3
//.accSubCandidateDef: 3
//.accSubCandidateUse: 3
