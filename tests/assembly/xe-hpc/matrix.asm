//.kernel matrix
//.platform PVCXT
//.thread_config numGRF=128, numAcc=4, numSWSB=16
//.options_string "-noschedule "
//.instCount 110
//.RA type	TRIVIAL_RA


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0042    | :w x 16  |     32 | r1       | general    |
// | V0043    | :w x 16  |     32 | r2       | general    |
// | V0044    | :w x 16  |     32 | r3       | general    |
// | V0040    | :d x 8   |     32 | r4       | general    |
// | V0034    | :uq      |      8 | r4+32    | general    |
// | V0035    | :uq      |      8 | r4+40    | general    |
// | V0036    | :uq      |      8 | r4+48    | general    |
// | V0037    | :d       |      4 | r4+56    | general    |
// | V0045    | :uq      |      8 | r5       | general    |
// | V0041    | :d x 3   |     12 | r5+8     | general    |
// +----------+----------+--------+----------+------------+


// B000: Preds:{},  Succs:{B001}
per_thread_prolog:
(W)     mov (16|M0)              r127.0<1>:ud  0x0:ud                                                // 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       // 
(W)     and (1|M0)               r127.0<1>:uw  r0.4<0;1,0>:uw    0xFF:uw                             // 
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x60:uw              {I@2}          // 
(W)     mad (1|M0)               r127.0<1>:ud  r127.2<0;0>:ud    r127.0<0;0>:uw    0xC0:uw              {I@1} // 
        load.ugm.d32x32t.a32.ca.ca (1|M0)  r1:2 bti[255][r127:1]   {A@1,$0} // ex_desc:0xFF000000; desc:0x6228E500 // $97
(W)     add (1|M0)               r127.0<1>:ud  r127.0<0;1,0>:ud  0x80:uw              {$0.src}       // 
        load.ugm.d32x16t.a32.ca.ca (1|M0)  r3:1 bti[255][r127:1]   {A@1,$1} // ex_desc:0xFF000000; desc:0x6218D500 // $97
// B001: Preds:{B000},  Succs:{B002}
// cross_thread_prolog:
(W)     and (1|M0)               r127.0<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud              {$1.src} // 
        load.ugm.d32x16t.a32.ca.ca (1|M0)  r4:1 bti[255][r127:1]   {I@1,$2} // ex_desc:0xFF000000; desc:0x6218D500 // $97
(W)     add (1|M0)               r127.0<1>:ud  r127.0<0;1,0>:ud  0x40:uw              {Compacted,$2.src} // 
        load.ugm.d32x8t.a32.ca.ca (1|M0)  r5:1  bti[255][r127:1]   {I@1,$3} // ex_desc:0xFF000000; desc:0x6218C500 // $97
// B002: Preds:{B001},  Succs:{B003, B004}
// _main:
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Compacted,A@1} // $1
(W)     mul (1|M0)               acc0.0<1>:d   r5.2<0;1,0>:d     r0.2<0;1,0>:uw   {Compacted,A@1,$3.dst} // $2
(W)     macl (1|M0)              r2.0<1>:d     r5.2<0;1,0>:d     r0.1<0;1,0>:d    {Compacted,$0.dst} // $4
        sync.nop                             null                             {Compacted,I@1}        // $4
        add (16|M0)              r3.0<1>:d     r2.0<0;1,0>:d     r1.0<1;1,0>:uw   {$1.dst}           // $4
        add3 (16|M0)             r6.0<1>:d     r2.0<0;0>:d       r1.0<1;0>:uw      r4.0<0>:d        {$2.dst} // $5
(W)     cmp (16|M0)   (gt)f0.0   null<1>:d     r4.14<0;1,0>:d    0:w                                 // $6
(W&f0.0) jmpi                                _0_007                                                  // $7
// B003: Preds:{B002},  Succs:{B006}
_0_008:
(W)     mov (8|M0)               r15.0<1>:d    0:w                               {Compacted}         // $9
        mov (16|M0)              r7.0<1>:f     r15.0<0;1,0>:f                   {Compacted,I@1}      // $11
        mov (16|M0)              r8.0<1>:d     r15.1<0;1,0>:d                   {Compacted}          // $12
        mov (16|M0)              r9.0<1>:d     r15.2<0;1,0>:d                   {Compacted}          // $13
        mov (16|M0)              r10.0<1>:d    r15.3<0;1,0>:d                   {Compacted}          // $14
        mov (16|M0)              r11.0<1>:d    r15.4<0;1,0>:d                   {Compacted}          // $15
        mov (16|M0)              r12.0<1>:d    r15.5<0;1,0>:d                                        // $16
        mov (16|M0)              r13.0<1>:d    r15.6<0;1,0>:d                   {Compacted}          // $17
        mov (16|M0)              r14.0<1>:d    r15.7<0;1,0>:d                                        // $18
        mov (16|M0)              r16.0<1>:f    r15.0<0;1,0>:f                   {Compacted}          // $19
        mov (16|M0)              r17.0<1>:d    r15.1<0;1,0>:d                   {Compacted}          // $20
        mov (16|M0)              r18.0<1>:d    r15.2<0;1,0>:d                   {Compacted}          // $21
        mov (16|M0)              r19.0<1>:d    r15.3<0;1,0>:d                   {Compacted}          // $22
        mov (16|M0)              r20.0<1>:d    r15.4<0;1,0>:d                   {Compacted}          // $23
        mov (16|M0)              r21.0<1>:d    r15.5<0;1,0>:d                                        // $24
        mov (16|M0)              r22.0<1>:d    r15.6<0;1,0>:d                   {Compacted}          // $25
        mov (16|M0)              r23.0<1>:d    r15.7<0;1,0>:d                                        // $26
(W)     jmpi                                 _0_009                                                  // $27
// B004: Preds:{B002},  Succs:{B005}
_0_007:
(W)     mov (8|M0)               r24.0<1>:d    0:w                               {Compacted}         // $29
        mov (16|M0)              r7.0<1>:f     r24.0<0;1,0>:f                   {Compacted,I@1}      // $31
        mov (16|M0)              r8.0<1>:d     r24.1<0;1,0>:d                   {Compacted}          // $32
        mov (16|M0)              r9.0<1>:d     r24.2<0;1,0>:d                   {Compacted}          // $33
        mov (16|M0)              r10.0<1>:d    r24.3<0;1,0>:d                   {Compacted}          // $34
        mov (16|M0)              r11.0<1>:d    r24.4<0;1,0>:d                   {Compacted}          // $35
        mov (16|M0)              r12.0<1>:d    r24.5<0;1,0>:d                                        // $36
        mov (16|M0)              r13.0<1>:d    r24.6<0;1,0>:d                   {Compacted}          // $37
        mov (16|M0)              r14.0<1>:d    r24.7<0;1,0>:d                                        // $38
        mov (16|M0)              r16.0<1>:f    r24.0<0;1,0>:f                   {Compacted}          // $39
        mov (16|M0)              r17.0<1>:d    r24.1<0;1,0>:d                   {Compacted}          // $40
        mov (16|M0)              r18.0<1>:d    r24.2<0;1,0>:d                   {Compacted}          // $41
        mov (16|M0)              r19.0<1>:d    r24.3<0;1,0>:d                   {Compacted}          // $42
        mov (16|M0)              r20.0<1>:d    r24.4<0;1,0>:d                   {Compacted}          // $43
        mov (16|M0)              r21.0<1>:d    r24.5<0;1,0>:d                                        // $44
        mov (16|M0)              r22.0<1>:d    r24.6<0;1,0>:d                   {Compacted}          // $45
        mov (16|M0)              r23.0<1>:d    r24.7<0;1,0>:d                                        // $46
(W)     mov (1|M0)               r1.8<1>:d     0:w                               {Compacted}         // $47
// B005: Preds:{B005, B004},  Succs:{B006, B005}
_0_010:
(W)     shl (1|M0)               r1.9<1>:d     r1.8<0;1,0>:d     6:w               {I@1}             // $49
        add3 (16|M0)             r25.0<1>:d    r3.0<1;0>:d       r4.0<0;0>:d       r1.9<0>:d        {I@1} // $50
        mov (16|M0)              r74.0<2>:ud   r25.0<1;1,0>:ud                  {Compacted,I@1}      // $52
        shl (16|M0)              r26.0<1>:q    r74.0<2;1,0>:d    5:w               {Compacted,I@1}   // $52
        add (16|M0)              r28.0<1>:q    r26.0<1;1,0>:q    r4.5<0;1,0>:q    {Compacted,I@1}    // $53
        sync.nop                             null                             {Compacted,$4.src}     // $54
        load.ugm.d32x8.a64 (16|M0)  r30:8       [r28:2]            {I@1,$6} // ex_desc:0x0; desc:0x4804580 // $54
        add3 (16|M0)             r38.0<1>:d    r3.0<1;0>:d       r4.0<0;0>:d       r1.8<0>:d         // $55
        mov (16|M0)              r76.0<2>:ud   r38.0<1;1,0>:ud                  {Compacted,I@1}      // $57
        shl (16|M0)              r39.0<1>:q    r76.0<2;1,0>:d    4:w               {Compacted,I@1}   // $57
        add (16|M0)              r41.0<1>:q    r39.0<1;1,0>:q    r4.4<0;1,0>:q    {Compacted,I@1}    // $58
        load.ugm.d32x4.a64 (16|M0)  r43:4       [r41:2]            {I@1,$7} // ex_desc:0x0; desc:0x4403580 // $59
        sync.nop                             null                             {Compacted,$5.src}     // $60
        mov (16|M0)              r47.0<1>:w    r43.0<2;1,0>:w                   {$7.dst}             // $60
        mov (16|M0)              r47.16<1>:w   r43.1<2;1,0>:w                                        // $61
        mov (16|M0)              r48.0<1>:w    r44.0<2;1,0>:w                                        // $62
        mov (16|M0)              r48.16<1>:w   r44.1<2;1,0>:w                                        // $63
        mov (16|M0)              r49.0<1>:w    r45.0<2;1,0>:w                                        // $64
        mov (16|M0)              r49.16<1>:w   r45.1<2;1,0>:w                                        // $65
        mov (16|M0)              r50.0<1>:w    r46.0<2;1,0>:w                                        // $66
        mov (16|M0)              r50.16<1>:w   r46.1<2;1,0>:w                                        // $67
        sync.nop                             null                             {Compacted,A@1}        // $68
        sync.nop                             null                             {Compacted,$6.dst}     // $68
        dpas.8x8 (16|M0)         r16:d         r16:d             r30:b             r47.0:b          {Compacted,$5} // $68
        add3 (16|M0)             r51.0<1>:d    r6.0<1;0>:d       r1.8<0;0>:d       16:w               // $69
        mov (16|M0)              r78.0<2>:ud   r51.0<1;1,0>:ud                  {Compacted,I@1}      // $71
        shl (16|M0)              r52.0<1>:q    r78.0<2;1,0>:d    4:w               {Compacted,I@1}   // $71
        add (16|M0)              r54.0<1>:q    r52.0<1;1,0>:q    r4.4<0;1,0>:q    {Compacted,I@1}    // $72
        load.ugm.d32x4.a64 (16|M0)  r56:4       [r54:2]            {I@1,$8} // ex_desc:0x0; desc:0x4403580 // $73
        mov (16|M0)              r60.0<1>:w    r56.0<2;1,0>:w                   {$8.dst}             // $74
        mov (16|M0)              r60.16<1>:w   r56.1<2;1,0>:w                                        // $75
        mov (16|M0)              r61.0<1>:w    r57.0<2;1,0>:w                                        // $76
        mov (16|M0)              r61.16<1>:w   r57.1<2;1,0>:w                                        // $77
        mov (16|M0)              r62.0<1>:w    r58.0<2;1,0>:w                                        // $78
        mov (16|M0)              r62.16<1>:w   r58.1<2;1,0>:w                                        // $79
        mov (16|M0)              r63.0<1>:w    r59.0<2;1,0>:w                                        // $80
        mov (16|M0)              r63.16<1>:w   r59.1<2;1,0>:w                                        // $81
        sync.nop                             null                             {Compacted,I@1}        // $82
        dpas.8x8 (16|M0)         r7:d          r7:d              r30:b             r60.0:b          {Compacted,$4} // $82
(W)     add (1|M0)               r1.8<1>:d     r1.8<0;1,0>:d     1:w                                 // $83
(W)     cmp (16|M0)   (lt)f0.1   null<1>:d     r1.8<0;1,0>:d     r4.14<0;1,0>:d   {I@1}              // $84
(W&f0.1) jmpi                                _0_010                                                  // $85
// B006: Preds:{B005, B003},  Succs:{}
_0_009:
        shl (16|M0)              r64.0<1>:d    r6.0<1;1,0>:d     1:w               {Compacted}       // $87
        mov (16|M0)              r80.0<2>:ud   r64.0<1;1,0>:ud                  {Compacted,I@1}      // $89
        shl (16|M0)              r65.0<1>:q    r80.0<2;1,0>:d    5:w               {Compacted,I@1}   // $89
        add (16|M0)              r67.0<1>:q    r65.0<1;1,0>:q    r4.6<0;1,0>:q    {Compacted,I@1}    // $90
        store.ugm.d32x8.a64 (16|M0)  [r67:2]    r16:8              {I@1,$5} // ex_desc:0x0; desc:0x4004584 // $91
        add (16|M0)              r69.0<1>:d    r64.0<1;1,0>:d    1:w               {Compacted}       // $92
        mov (16|M0)              r82.0<2>:ud   r69.0<1;1,0>:ud                  {Compacted,I@1}      // $94
        shl (16|M0)              r70.0<1>:q    r82.0<2;1,0>:d    5:w               {Compacted,I@1}   // $94
        add (16|M0)              r72.0<1>:q    r70.0<1;1,0>:q    r4.6<0;1,0>:q    {Compacted,I@1}    // $95
        store.ugm.d32x8.a64 (16|M0)  [r72:2]    r7:8               {I@1,$4} // ex_desc:0x0; desc:0x4004584 // $96
(W)     mov (16|M0)              r127.0<1>:f   r0.0<1;1,0>:f                    {Compacted}          // $97
(W)     send.gtwy (8|M0)         null     r127    null:0  0x0            0x02000010           {EOT,F@1} // wr:1+0, rd:0; end of thread // $97


//.BankConflicts: 0
//.BankConflicts.SameBank: 0
//.BankConflicts.TwoSrc: 0
//.SIMD32ReadSuppressions: 0
//.SIMD16s: 127
//
//.RMWs: 0
//
//.accSubDef: 0
//.accSubUse: 0
//.accSubCandidateDef: 0
//.accSubCandidateUse: 0
