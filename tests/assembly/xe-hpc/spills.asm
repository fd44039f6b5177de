//.kernel spills
//.platform PVCXT
//.thread_config numGRF=128, numAcc=4, numSWSB=16
//.options_string "-noschedule "
//.instCount 288
//.RA type	GRAPH_COLORING_SPILL_FF_RA
//.spill size 2176
//.spill GRF est. ref count 128


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0040    | :w x 32  |     64 | r1       | general    |
// | V0041    | :w x 32  |     64 | r2       | general    |
// | V0042    | :w x 32  |     64 | r3       | general    |
// | V0038    | :d x 8   |     32 | r4       | general    |
// | V0034    | :uq      |      8 | r4+32    | general    |
// | V0035    | :d       |      4 | r4+40    | general    |
// | V0039    | :d x 3   |     12 | r4+44    | general    |
// +----------+----------+--------+----------+------------+


// B000: Preds:{},  Succs:{B001}
per_thread_prolog:
(W)     mov (16|M0)              r127.0<1>:ud  0x0:ud                                                // 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       // 
(W)     and (1|M0)               r127.0<1>:uw  r0.4<0;1,0>:uw    0xFF:uw                             // 
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x40:uw              {I@2}          // 
(W)     mad (1|M0)               r127.0<1>:ud  r127.2<0;0>:ud    r127.0<0;0>:uw    0xC0:uw              {I@1} // 
        load.ugm.d32x32t.a32.ca.ca (1|M0)  r1:2 bti[255][r127:1]   {A@1,$0} // ex_desc:0xFF000000; desc:0x6228E500 // $182
(W)     add (1|M0)               r127.0<1>:ud  r127.0<0;1,0>:ud  0x80:uw              {$0.src}       // 
        load.ugm.d32x16t.a32.ca.ca (1|M0)  r3:1 bti[255][r127:1]   {A@1,$1} // ex_desc:0xFF000000; desc:0x6218D500 // $182
// B001: Preds:{B000},  Succs:{B002}
// cross_thread_prolog:
(W)     and (1|M0)               r127.0<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud              {$1.src} // 
        load.ugm.d32x16t.a32.ca.ca (1|M0)  r4:1 bti[255][r127:1]   {I@1,$2} // ex_desc:0xFF000000; desc:0x6218D500 // $182
// B002: Preds:{B001},  Succs:{B003, B005}
// _main:
(W)     and (1|M0)               r4.14<1>:ud   r0.5<0;1,0>:ud    0xFFFFFC00:ud              {$2.dst} // 
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Compacted,A@1} // $1
(W)     mul (1|M0)               acc0.0<1>:d   r4.11<0;1,0>:d    r0.2<0;1,0>:uw   {A@1}              // $2
(W)     macl (1|M0)              r2.0<1>:d     r4.11<0;1,0>:d    r0.1<0;1,0>:d    {$0.dst}           // $4
        add3 (32|M0)             r6.0<1>:d     r2.0<0;0>:d       r1.0<1;0>:uw      r4.0<0>:d        {I@1} // $4
        sync.nop                             null                             {Compacted,I@1}        // $6
        mov (16|M0)              r2.0<2>:ud    r6.0<1;1,0>:ud                   {Compacted,$1.dst}   // $6
        shl (16|M0)              r8.0<1>:q     r2.0<2;1,0>:d     6:w               {Compacted,I@1}   // $6
        mov (16|M16)             r2.0<2>:ud    r7.0<1;1,0>:ud                   {Compacted}          // $6
        shl (16|M16)             r5.0<1>:q     r2.0<2;1,0>:d     6:w               {Compacted,I@1}   // $6
        add (16|M0)              r70.0<1>:q    r8.0<1;1,0>:q     r4.4<0;1,0>:q    {Compacted}        // $7
        add (16|M16)             r72.0<1>:q    r5.0<1;1,0>:q     r4.4<0;1,0>:q    {Compacted,I@2}    // $7
        load.ugm.d32x4.a64 (32|M0)  r22:8       [r70:4]            {A@1,$3} // ex_desc:0x0; desc:0x8803580 // $8
        add (16|M0)              r5.0<1>:uq    r70.0<1;1,0>:uq   0x10:uw                             // $9
        add (16|M16)             r7.0<1>:uq    r72.0<1;1,0>:uq   0x10:uw                             // $9
        load.ugm.d32x4.a64 (32|M0)  r30:8       [r5:4]             {A@1,$4} // ex_desc:0x0; desc:0x8803580 // $10
        add (16|M0)              r5.0<1>:q     r70.0<1;1,0>:q    32:w               {Compacted,$4.src} // $11
        add (16|M16)             r7.0<1>:q     r72.0<1;1,0>:q    32:w               {Compacted}      // $11
(W)     send.dc0 (16|M0)         null     r0      r5:4    0x0            0x020F3000           {A@1,$5} // wr:1h+4, rd:0; hword scratch block write x8 //  scratch space spill:  from offset[0x32]; $11
(W)     mov (16|M0)              r38.0<1>:uq   r5.0<1;1,0>:uq                   {Compacted}          // $12
(W)     mov (16|M0)              r40.0<1>:uq   r7.0<1;1,0>:uq                   {Compacted}          // $12
        sync.nop                             null                             {Compacted,$5.src}     // $12
        load.ugm.d32x4.a64 (32|M0)  r6:8        [r38:4]            {A@1,$6} // ex_desc:0x0; desc:0x8803580 // $12
        add (16|M0)              r38.0<1>:uq   r70.0<1;1,0>:q    48:w               {$6.src}         // $13
        add (16|M16)             r40.0<1>:uq   r72.0<1;1,0>:q    48:w                                // $13
        load.ugm.d32x4.a64 (32|M0)  r14:8       [r38:4]            {A@1,$7} // ex_desc:0x0; desc:0x8803580 // $14
        mov (32|M0)              r120.0<1>:ud  r22.0<1;1,0>:ud                  {Compacted,$3.dst}   // $15
        mov (32|M0)              r124.0<1>:ud  r24.0<1;1,0>:ud                  {Compacted}          // $16
        mov (32|M0)              r122.0<1>:ud  r26.0<1;1,0>:ud                  {Compacted}          // $17
        mov (32|M0)              r126.0<1>:ud  r28.0<1;1,0>:ud                  {Compacted}          // $18
        mov (32|M0)              r2.0<1>:ud    r30.0<1;1,0>:ud                  {Compacted,$4.dst}   // $19
(W)     send.dc0 (16|M0)         r22      r0      null:0  0x0            0x024C3034           {A@4,$8} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[52x32]; $19
        sync.nop                             null                             {Compacted,I@1}        // $19
        mov (32|M0)              r22.0<1>:ud   r2.0<1;1,0>:ud                   {Compacted,$8.dst}   // $19
        mov (32|M0)              r2.0<1>:ud    r32.0<1;1,0>:ud                  {Compacted}          // $20
        mov (32|M0)              r24.0<1>:ud   r2.0<1;1,0>:ud                   {Compacted,I@1}      // $20
(W)     send.dc0 (16|M0)         null     r0      r22:4   0x0            0x020F3034           {I@1,$9} // wr:1h+4, rd:0; hword scratch block write x8 //  scratch space spill:  from offset[52x32]; $19
        mov (32|M0)              r2.0<1>:ud    r34.0<1;1,0>:ud                  {Compacted}          // $21
        sync.nop                             null                             {Compacted,$9.src}     // $21
(W)     send.dc0 (16|M0)         r22      r0      null:0  0x0            0x022C2008           {$10} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill: SP_GRF_V0065_0 from offset[8x32]; $21
        sync.nop                             null                             {Compacted,I@1}        // $21
        mov (32|M0)              r22.0<1>:ud   r2.0<1;1,0>:ud                   {Compacted,$10.dst}  // $21
(W)     send.dc0 (16|M0)         null     r0      r22:2   0x0            0x020F2008           {I@1,$11} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill: SP_GRF_V0065_0 from offset[8x32]; $21
        mov (32|M0)              r114.0<1>:ud  r36.0<1;1,0>:ud                  {Compacted}          // $22
        mov (32|M0)              r116.0<1>:ud  r6.0<1;1,0>:ud                   {Compacted,$6.dst}   // $23
        mov (32|M0)              r118.0<1>:ud  r8.0<1;1,0>:ud                   {Compacted}          // $24
        mov (32|M0)              r2.0<1>:ud    r10.0<1;1,0>:ud                  {Compacted}          // $25
(W)     send.dc0 (16|M0)         r5       r0      null:0  0x0            0x024C303C           {A@2,$12} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[60x32]; $25
        sync.nop                             null                             {Compacted,I@1}        // $25
        mov (32|M0)              r5.0<1>:ud    r2.0<1;1,0>:ud                   {Compacted,$12.dst}  // $25
        mov (32|M0)              r2.0<1>:ud    r12.0<1;1,0>:ud                  {Compacted}          // $26
        mov (32|M0)              r7.0<1>:ud    r2.0<1;1,0>:ud                   {Compacted,I@1}      // $26
(W)     send.dc0 (16|M0)         null     r0      r5:4    0x0            0x020F303C           {I@1,$13} // wr:1h+4, rd:0; hword scratch block write x8 //  scratch space spill:  from offset[60x32]; $25
        mov (32|M0)              r2.0<1>:ud    r14.0<1;1,0>:ud                  {Compacted,$7.dst}   // $27
        sync.nop                             null                             {Compacted,$13.src}    // $27
(W)     send.dc0 (16|M0)         r5       r0      null:0  0x0            0x024C300C           {$14} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[12x32]; $27
        sync.nop                             null                             {Compacted,I@1}        // $27
        mov (32|M0)              r5.0<1>:ud    r2.0<1;1,0>:ud                   {Compacted,$14.dst}  // $27
        mov (32|M0)              r2.0<1>:ud    r16.0<1;1,0>:ud                  {Compacted}          // $28
        mov (32|M0)              r7.0<1>:ud    r2.0<1;1,0>:ud                   {Compacted,I@1}      // $28
(W)     send.dc0 (16|M0)         null     r0      r5:4    0x0            0x020F300C           {I@1,$15} // wr:1h+4, rd:0; hword scratch block write x8 //  scratch space spill:  from offset[12x32]; $27
        mov (32|M0)              r2.0<1>:ud    r18.0<1;1,0>:ud                  {Compacted}          // $29
        sync.nop                             null                             {Compacted,$15.src}    // $29
(W)     send.dc0 (16|M0)         r5       r0      null:0  0x0            0x022C2014           {$0} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill: SP_GRF_V0073_0 from offset[20x32]; $29
        sync.nop                             null                             {Compacted,I@1}        // $29
        mov (32|M0)              r5.0<1>:ud    r2.0<1;1,0>:ud                   {Compacted,$0.dst}   // $29
(W)     send.dc0 (16|M0)         null     r0      r5:2    0x0            0x020F2014           {I@1,$1} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill: SP_GRF_V0073_0 from offset[20x32]; $29
        mov (32|M0)              r112.0<1>:ud  r20.0<1;1,0>:ud                  {Compacted}          // $30
        add (16|M0)              r5.0<1>:q     r70.0<1;1,0>:q    64:w               {Compacted,$1.src} // $31
        add (16|M16)             r7.0<1>:q     r72.0<1;1,0>:q    64:w               {Compacted}      // $31
        load.ugm.d32x4.a64 (32|M0)  r38:8       [r5:4]             {A@1,$2} // ex_desc:0x0; desc:0x8803580 // $32
        add (16|M0)              r5.0<1>:uq    r70.0<1;1,0>:q    80:w               {$2.src}         // $33
        add (16|M16)             r7.0<1>:uq    r72.0<1;1,0>:q    80:w                                // $33
        load.ugm.d32x4.a64 (32|M0)  r46:8       [r5:4]             {A@1,$3} // ex_desc:0x0; desc:0x8803580 // $34
        add (16|M0)              r5.0<1>:q     r70.0<1;1,0>:q    96:w               {Compacted,$3.src} // $35
        add (16|M16)             r7.0<1>:q     r72.0<1;1,0>:q    96:w               {Compacted}      // $35
        sync.nop                             null                             {Compacted,$11.src}    // $36
        load.ugm.d32x4.a64 (32|M0)  r22:8       [r5:4]             {A@1,$4} // ex_desc:0x0; desc:0x8803580 // $36
        add (16|M0)              r5.0<1>:uq    r70.0<1;1,0>:q    112:w               {$4.src}        // $37
        add (16|M16)             r7.0<1>:uq    r72.0<1;1,0>:q    112:w                               // $37
        load.ugm.d32x4.a64 (32|M0)  r30:8       [r5:4]             {A@1,$5} // ex_desc:0x0; desc:0x8803580 // $38
        add (16|M0)              r54.0<1>:q    r70.0<1;1,0>:q    128:w               {Compacted}     // $39
        add (16|M16)             r56.0<1>:q    r72.0<1;1,0>:q    128:w               {Compacted}     // $39
        load.ugm.d32x4.a64 (32|M0)  r6:8        [r54:4]            {A@1,$8} // ex_desc:0x0; desc:0x8803580 // $40
        add (16|M0)              r54.0<1>:uq   r70.0<1;1,0>:q    144:w               {$8.src}        // $41
        add (16|M16)             r56.0<1>:uq   r72.0<1;1,0>:q    144:w                               // $41
        load.ugm.d32x4.a64 (32|M0)  r14:8       [r54:4]            {A@1,$6} // ex_desc:0x0; desc:0x8803580 // $42
        add (16|M0)              r74.0<1>:q    r70.0<1;1,0>:q    160:w               {Compacted}     // $43
        add (16|M16)             r76.0<1>:q    r72.0<1;1,0>:q    160:w               {Compacted}     // $43
        load.ugm.d32x4.a64 (32|M0)  r54:8       [r74:4]            {A@1,$7} // ex_desc:0x0; desc:0x8803580 // $44
        add (16|M0)              r74.0<1>:uq   r70.0<1;1,0>:q    176:w               {$7.src}        // $45
        add (16|M16)             r76.0<1>:uq   r72.0<1;1,0>:q    176:w                               // $45
        load.ugm.d32x4.a64 (32|M0)  r62:8       [r74:4]            {A@1,$9} // ex_desc:0x0; desc:0x8803580 // $46
        sync.nop                             null                             {Compacted,$9.src}     // $47
        mov (32|M0)              r76.0<1>:ud   r6.0<1;1,0>:ud                   {Compacted,$8.dst}   // $47
        mov (32|M0)              r74.0<1>:ud   r8.0<1;1,0>:ud                   {Compacted}          // $48
        mov (32|M0)              r2.0<1>:ud    r10.0<1;1,0>:ud                  {Compacted}          // $49
        mov (32|M0)              r90.0<1>:ud   r12.0<1;1,0>:ud                  {Compacted}          // $50
        mov (32|M0)              r96.0<1>:ud   r14.0<1;1,0>:ud                  {Compacted,$6.dst}   // $51
        mov (32|M0)              r100.0<1>:ud  r16.0<1;1,0>:ud                  {Compacted}          // $52
        mov (32|M0)              r104.0<1>:ud  r18.0<1;1,0>:ud                  {Compacted}          // $53
        mov (32|M0)              r86.0<1>:f    r20.0<1;1,0>:f                   {Compacted}          // $54
        mov (32|M0)              r88.0<1>:f    r54.0<1;1,0>:f                   {Compacted,$7.dst}   // $55
        mov (32|M0)              r92.0<1>:f    r56.0<1;1,0>:f                   {Compacted}          // $56
        mov (32|M0)              r98.0<1>:f    r58.0<1;1,0>:f                   {Compacted}          // $57
        mov (32|M0)              r102.0<1>:f   r60.0<1;1,0>:f                   {Compacted}          // $58
        mov (32|M0)              r106.0<1>:f   r62.0<1;1,0>:f                   {Compacted,$9.dst}   // $59
        mov (32|M0)              r108.0<1>:f   r64.0<1;1,0>:f                   {Compacted}          // $60
        mov (32|M0)              r110.0<1>:f   r66.0<1;1,0>:f                   {Compacted}          // $61
        mov (32|M0)              r94.0<1>:f    r68.0<1;1,0>:f                   {Compacted}          // $62
        add (16|M0)              r5.0<1>:q     r70.0<1;1,0>:q    192:w               {Compacted,$5.src} // $63
        add (16|M16)             r7.0<1>:q     r72.0<1;1,0>:q    192:w               {Compacted}     // $63
        load.ugm.d32x4.a64 (32|M0)  r54:8       [r5:4]             {A@1,$10} // ex_desc:0x0; desc:0x8803580 // $64
        add (16|M0)              r5.0<1>:uq    r70.0<1;1,0>:q    208:w               {$10.src}       // $65
        add (16|M16)             r7.0<1>:uq    r72.0<1;1,0>:q    208:w                               // $65
        load.ugm.d32x4.a64 (32|M0)  r62:8       [r5:4]             {A@1,$12} // ex_desc:0x0; desc:0x8803580 // $66
        add (16|M0)              r5.0<1>:q     r70.0<1;1,0>:q    224:w               {Compacted,$12.src} // $67
        add (16|M16)             r7.0<1>:q     r72.0<1;1,0>:q    224:w               {Compacted}     // $67
(W)     mov (16|M0)              r78.0<1>:uq   r5.0<1;1,0>:uq                   {Compacted,I@2}      // $68
(W)     mov (16|M0)              r80.0<1>:uq   r7.0<1;1,0>:uq                   {Compacted,I@2}      // $68
        load.ugm.d32x4.a64 (32|M0)  r6:8        [r78:4]            {A@1,$13} // ex_desc:0x0; desc:0x8803580 // $68
        add (16|M0)              r78.0<1>:uq   r70.0<1;1,0>:q    240:w               {$13.src}       // $69
        add (16|M16)             r80.0<1>:uq   r72.0<1;1,0>:q    240:w                               // $69
(W)     mov (16|M0)              r82.0<1>:uq   r78.0<1;1,0>:uq                  {Compacted,I@2}      // $70
(W)     mov (16|M0)              r84.0<1>:uq   r80.0<1;1,0>:uq                  {Compacted,I@2}      // $70
        load.ugm.d32x4.a64 (32|M0)  r14:8       [r82:4]            {A@1,$14} // ex_desc:0x0; desc:0x8803580 // $70
(W)     cmp (32|M0)   (gt)f0.0   null<1>:d     r4.10<0;1,0>:d    0:w                                 // $71
(W&~f0.0) jmpi                               _0_007                                                  // $72
// B003: Preds:{B002},  Succs:{B004}
_0_008:
(W)     mov (1|M0)               r4.0<1>:d     0:w                               {Compacted}         // $74
// B004: Preds:{B004, B003},  Succs:{B005, B004}
_0_009:
        mad (32|M0)              r120.0<1>:f   r76.0<1;0>:f      r40.0<1;0>:f      r120.0<1>:f      {Compacted,$2.dst} // $76 R{} IR{}{E:6,E:4,E:12,},  R{} IR{}{O:6,O:4,O:12,},  {BC=2}
        mad (32|M0)              r124.0<1>:f   r74.0<1;0>:f      r42.0<1;0>:f      r124.0<1>:f      {Compacted} // $77 R{} IR{}{E:5,E:5,E:14,},  R{} IR{}{O:5,O:5,O:14,},  {BC=2}
        mad (32|M0)              r122.0<1>:f   r2.0<1;0>:f       r44.0<1;0>:f      r122.0<1>:f      {Compacted} // $78 R{} IR{}{E:1,E:6,E:13,},  R{} IR{}{O:1,O:6,O:13,},  {BC=2}
        mad (32|M0)              r126.0<1>:f   r90.0<1;0>:f      r46.0<1;0>:f      r126.0<1>:f      {Compacted,$3.dst} // $79 R{} IR{}{E:13,E:7,E:15,},  R{} IR{}{O:13,O:7,O:15,},  {BC=2}
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C2034           {$15} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[52x32]; $80
        mad (32|M0)              r78.0<1>:f    r96.0<1;0>:f      r48.0<1;0>:f      r80.0<1>:f       {Compacted,$15.dst} // $80 R{} IR{}{E:0,E:8,E:8,},  R{} IR{}{O:0,O:8,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $80
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F2034           {I@1,$0} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[52x32]; $80
        sync.nop                             null                             {Compacted,$0.src}     // $81
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C2038           {$1} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[56x32]; $81
        mad (32|M0)              r78.0<1>:f    r100.0<1;0>:f     r50.0<1;0>:f      r80.0<1>:f       {Compacted,$1.dst} // $81 R{} IR{}{E:2,E:9,E:8,},  R{} IR{}{O:2,O:9,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $81
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F2038           {I@1,$6} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[56x32]; $81
        sync.nop                             null                             {Compacted,$6.src}     // $82
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C2008           {$7} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[8x32]; $82
        mad (32|M0)              r78.0<1>:f    r104.0<1;0>:f     r52.0<1;0>:f      r80.0<1>:f       {Compacted,$7.dst} // $82 R{} IR{}{E:4,E:10,E:8,},  R{} IR{}{O:4,O:10,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $82
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F2008           {I@1,$8} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[8x32]; $82
        mad (32|M0)              r114.0<1>:f   r86.0<1;0>:f      r22.0<1;0>:f      r114.0<1>:f      {Compacted,$4.dst} // $83 R{} IR{}{E:11,E:11,E:9,},  R{} IR{}{O:11,O:11,O:9,},  {BC=2}
        mad (32|M0)              r116.0<1>:f   r88.0<1;0>:f      r24.0<1;0>:f      r116.0<1>:f      {Compacted} // $84 R{} IR{}{E:12,E:12,E:10,},  R{} IR{}{O:12,O:12,O:10,},  {BC=2}
        mad (32|M0)              r118.0<1>:f   r92.0<1;0>:f      r26.0<1;0>:f      r118.0<1>:f      {Compacted} // $85 R{} IR{}{E:14,E:13,E:11,},  R{} IR{}{O:14,O:13,O:11,},  {BC=2}
        sync.nop                             null                             {Compacted,$8.src}     // $86
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C203C           {$9} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[60x32]; $86
        mad (32|M0)              r78.0<1>:f    r98.0<1;0>:f      r28.0<1;0>:f      r80.0<1>:f       {Compacted,$9.dst} // $86 R{} IR{}{E:1,E:14,E:8,},  R{} IR{}{O:1,O:14,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $86
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F203C           {I@1,$11} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[60x32]; $86
        sync.nop                             null                             {Compacted,$11.src}    // $87
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C2040           {$15} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[64x32]; $87
        sync.nop                             null                             {Compacted,$15.dst}    // $87
        mad (32|M0)              r78.0<1>:f    r102.0<1;0>:f     r30.0<1;0>:f      r80.0<1>:f       {Compacted,$5.dst} // $87 R{} IR{}{E:3,E:15,E:8,},  R{} IR{}{O:3,O:15,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $87
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F2040           {I@1,$2} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[64x32]; $87
        sync.nop                             null                             {Compacted,$2.src}     // $88
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C200C           {$3} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[12x32]; $88
        mad (32|M0)              r78.0<1>:f    r106.0<1;0>:f     r32.0<1;0>:f      r80.0<1>:f       {Compacted,$3.dst} // $88 R{} IR{}{E:5,E:0,E:8,},  R{} IR{}{O:5,O:0,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $88
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F200C           {I@1,$4} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[12x32]; $88
        sync.nop                             null                             {Compacted,$4.src}     // $89
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C2010           {$5} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[16x32]; $89
        mad (32|M0)              r78.0<1>:f    r108.0<1;0>:f     r34.0<1;0>:f      r80.0<1>:f       {Compacted,$5.dst} // $89 R{} IR{}{E:6,E:1,E:8,},  R{} IR{}{O:6,O:1,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $89
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F2010           {I@1,$10} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[16x32]; $89
        sync.nop                             null                             {Compacted,$10.src}    // $90
(W)     send.dc0 (16|M0)         r80      r0      null:0  0x0            0x022C2014           {$0} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill:  from offset[20x32]; $90
        mad (32|M0)              r78.0<1>:f    r110.0<1;0>:f     r36.0<1;0>:f      r80.0<1>:f       {Compacted,$0.dst} // $90 R{} IR{}{E:7,E:2,E:8,},  R{} IR{}{O:7,O:2,O:8,},  {BC=2}
        mov (32|M0)              r80.0<1>:ud   r78.0<1;1,0>:ud                  {Compacted,F@1}      // $90
(W)     send.dc0 (16|M0)         null     r0      r80:2   0x0            0x020F2014           {I@1,$1} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill:  from offset[20x32]; $90
        mad (32|M0)              r112.0<1>:f   r94.0<1;0>:f      r38.0<1;0>:f      r112.0<1>:f      {Compacted} // $91 R{} IR{}{E:15,E:3,E:8,},  R{} IR{}{O:15,O:3,O:8,},  {BC=2}
        mad (32|M0)              r76.0<1>:f    r120.0<1;0>:f     r54.0<1;0>:f      r76.0<1>:f       {Compacted,$10.dst} // $92 R{} IR{}{E:12,E:11,E:6,},  R{} IR{}{O:12,O:11,O:6,},  {BC=2}
        mad (32|M0)              r74.0<1>:f    r124.0<1;0>:f     r56.0<1;0>:f      r74.0<1>:f       {Compacted} // $93 R{} IR{}{E:14,E:12,E:5,},  R{} IR{}{O:14,O:12,O:5,},  {BC=2}
        mad (32|M0)              r2.0<1>:f     r122.0<1;0>:f     r58.0<1;0>:f      r2.0<1>:f        {Compacted} // $94 R{} IR{}{E:13,E:13,E:1,},  R{} IR{}{O:13,O:13,O:1,},  {BC=2}
        mad (32|M0)              r90.0<1>:f    r126.0<1;0>:f     r60.0<1;0>:f      r90.0<1>:f       {Compacted} // $95 R{} IR{}{E:15,E:14,E:13,},  R{} IR{}{O:15,O:14,O:13,},  {BC=2}
        sync.nop                             null                             {Compacted,$1.src}     // $96
(W)     send.dc0 (16|M0)         r78      r0      null:0  0x0            0x024C3034           {$12} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[52x32]; $96
        mad (32|M0)              r96.0<1>:f    r78.0<1;0>:f      r62.0<1;0>:f      r96.0<1>:f       {Compacted,$12.dst} // $96 R{} IR{}{E:7,E:15,E:0,},  R{} IR{}{O:7,O:15,O:0,},  {BC=2}
        mad (32|M0)              r100.0<1>:f   r80.0<1;0>:f      r64.0<1;0>:f      r100.0<1>:f      {Compacted} // $97 R{} IR{}{E:8,E:0,E:2,},  R{} IR{}{O:8,O:0,O:2,},  {BC=2}
(W)     send.dc0 (16|M0)         r78      r0      null:0  0x0            0x022C2008           {F@2,$13} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill: FL_GRF_V0065_1 from offset[8x32]; $98
        mad (32|M0)              r104.0<1>:f   r78.0<1;0>:f      r66.0<1;0>:f      r104.0<1>:f      {Compacted,$13.dst} // $98 R{} IR{}{E:7,E:1,E:4,},  R{} IR{}{O:7,O:1,O:4,},  {BC=2}
        mad (32|M0)              r86.0<1>:f    r114.0<1;0>:f     r68.0<1;0>:f      r86.0<1>:f       {Compacted} // $99 R{} IR{}{E:9,E:2,E:11,},  R{} IR{}{O:9,O:2,O:11,},  {BC=2}
        mad (32|M0)              r88.0<1>:f    r116.0<1;0>:f     r6.0<1;0>:f       r88.0<1>:f       {Compacted,$13.dst} // $100 R{} IR{}{E:10,E:3,E:12,},  R{} IR{}{O:10,O:3,O:12,},  {BC=2}
        mad (32|M0)              r92.0<1>:f    r118.0<1;0>:f     r8.0<1;0>:f       r92.0<1>:f       {Compacted} // $101 R{} IR{}{E:11,E:4,E:14,},  R{} IR{}{O:11,O:4,O:14,},  {BC=2}
(W)     send.dc0 (16|M0)         r78      r0      null:0  0x0            0x024C303C           {F@4,$14} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[60x32]; $102
        mad (32|M0)              r98.0<1>:f    r78.0<1;0>:f      r10.0<1;0>:f      r98.0<1>:f       {Compacted,$14.dst} // $102 R{} IR{}{E:7,E:5,E:1,},  R{} IR{}{O:7,O:5,O:1,},  {BC=2}
        mad (32|M0)              r102.0<1>:f   r80.0<1;0>:f      r12.0<1;0>:f      r102.0<1>:f      {Compacted} // $103 R{} IR{}{E:8,E:6,E:3,},  R{} IR{}{O:8,O:6,O:3,},  {BC=2}
(W)     send.dc0 (16|M0)         r78      r0      null:0  0x0            0x024C300C           {A@1,$11} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[12x32]; $104
        sync.nop                             null                             {Compacted,$11.dst}    // $104
        mad (32|M0)              r106.0<1>:f   r78.0<1;0>:f      r14.0<1;0>:f      r106.0<1>:f      {Compacted,$14.dst} // $104 R{} IR{}{E:7,E:7,E:5,},  R{} IR{}{O:7,O:7,O:5,},  {BC=2}
        mad (32|M0)              r108.0<1>:f   r80.0<1;0>:f      r16.0<1;0>:f      r108.0<1>:f      {Compacted} // $105 R{} IR{}{E:8,E:8,E:6,},  R{} IR{}{O:8,O:8,O:6,},  {BC=2}
(W)     send.dc0 (16|M0)         r78      r0      null:0  0x0            0x022C2014           {F@2,$2} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill: FL_GRF_V0073_1 from offset[20x32]; $106
        mad (32|M0)              r110.0<1>:f   r78.0<1;0>:f      r18.0<1;0>:f      r110.0<1>:f      {Compacted,$2.dst} // $106 R{} IR{}{E:7,E:9,E:7,},  R{} IR{}{O:7,O:9,O:7,},  {BC=2}
        mad (32|M0)              r94.0<1>:f    r112.0<1;0>:f     r20.0<1;0>:f      r94.0<1>:f       {Compacted} // $107 R{} IR{}{E:8,E:10,E:15,},  R{} IR{}{O:8,O:10,O:15,},  {BC=2}
(W)     add (1|M0)               r4.0<1>:d     r4.0<0;1,0>:d     1:w               {Compacted}       // $108
(W)     cmp (32|M0)   (lt)f1.0   null<1>:d     r4.0<0;1,0>:d     r4.10<0;1,0>:d   {I@1}              // $109
(W&f1.0) jmpi                                _0_009                                                  // $110
// B005: Preds:{B004, B002},  Succs:{}
_0_007:
        add (32|M0)              r78.0<1>:f    r120.0<1;1,0>:f   r38.0<1;1,0>:f   {Compacted,$2.dst} // $112
        add (32|M0)              r80.0<1>:f    r124.0<1;1,0>:f   r40.0<1;1,0>:f   {Compacted}        // $113
(W)     send.dc0 (16|M0)         null     r0      r78:4   0x0            0x020F3028           {A@1,$6} // wr:1h+4, rd:0; hword scratch block write x8 //  scratch space spill:  from offset[40x32]; $112
        add (32|M0)              r78.0<1>:f    r122.0<1;1,0>:f   r42.0<1;1,0>:f   {Compacted,$6.src} // $114
(W)     send.dc0 (16|M0)         null     r0      r78:2   0x0            0x020F2030           {F@1,$7} // wr:1h+2, rd:0; hword scratch block write x4 //  scratch space spill: SP_GRF_V0118_0 from offset[48x32]; $114
        add (32|M0)              r84.0<1>:f    r126.0<1;1,0>:f   r44.0<1;1,0>:f   {Compacted,$14.src} // $115
        sync.nop                             null                             {Compacted,$7.src}     // $116
(W)     send.dc0 (16|M0)         r78      r0      null:0  0x0            0x024C3034           {$8} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[52x32]; $116
        sync.nop                             null                             {Compacted,$8.dst}     // $116
        add (32|M0)              r122.0<1>:f   r78.0<1;1,0>:f    r46.0<1;1,0>:f   {Compacted,$3.dst} // $116 R{} IR{}{E:7,E:7,},  R{} IR{}{O:7,O:7,},  {BC=2}
        add (32|M0)              r124.0<1>:f   r80.0<1;1,0>:f    r48.0<1;1,0>:f   {Compacted}        // $117 R{} IR{}{E:8,E:8,},  R{} IR{}{O:8,O:8,},  {BC=2}
(W)     send.dc0 (16|M0)         r78      r0      null:0  0x0            0x022C2008           {F@2,$9} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill: FL_GRF_V0065_2 from offset[8x32]; $118
        add (32|M0)              r120.0<1>:f   r78.0<1;1,0>:f    r50.0<1;1,0>:f   {Compacted,$9.dst} // $118
        add (32|M0)              r46.0<1>:f    r114.0<1;1,0>:f   r52.0<1;1,0>:f   {Compacted}        // $119
        add (32|M0)              r44.0<1>:f    r116.0<1;1,0>:f   r22.0<1;1,0>:f   {Compacted,$4.dst} // $120
        add (32|M0)              r42.0<1>:f    r118.0<1;1,0>:f   r24.0<1;1,0>:f   {Compacted}        // $121
(W)     send.dc0 (16|M0)         r38      r0      null:0  0x0            0x024C303C           {$15} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[60x32]; $122
        add (32|M0)              r78.0<1>:f    r38.0<1;1,0>:f    r26.0<1;1,0>:f   {Compacted,$15.dst} // $122
        add (32|M0)              r82.0<1>:f    r40.0<1;1,0>:f    r28.0<1;1,0>:f   {Compacted}        // $123
(W)     send.dc0 (16|M0)         r38      r0      null:0  0x0            0x024C300C           {A@1,$0} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[12x32]; $124
        sync.nop                             null                             {Compacted,$0.dst}     // $124
        add (32|M0)              r48.0<1>:f    r38.0<1;1,0>:f    r30.0<1;1,0>:f   {Compacted,$5.dst} // $124
        add (32|M0)              r80.0<1>:f    r40.0<1;1,0>:f    r32.0<1;1,0>:f   {Compacted}        // $125
(W)     send.dc0 (16|M0)         r38      r0      null:0  0x0            0x022C2014           {F@2,$3} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill: FL_GRF_V0073_2 from offset[20x32]; $126
        add (32|M0)              r50.0<1>:f    r38.0<1;1,0>:f    r34.0<1;1,0>:f   {Compacted,$3.dst} // $126
        add (32|M0)              r26.0<1>:f    r112.0<1;1,0>:f   r36.0<1;1,0>:f   {Compacted}        // $127
(W)     send.dc0 (16|M0)         r22      r0      null:0  0x0            0x024C3028           {$4} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill:  from offset[40x32]; $128
        add (32|M0)              r30.0<1>:f    r22.0<1;1,0>:f    r76.0<1;1,0>:f   {Compacted,$4.dst} // $128
        add (32|M0)              r76.0<1>:f    r24.0<1;1,0>:f    r74.0<1;1,0>:f   {Compacted}        // $129
(W)     send.dc0 (16|M0)         r22      r0      null:0  0x0            0x022C2030           {F@2,$1} // wr:1h+0, rd:2; hword scratch block read x4 //  scratch space fill: FL_GRF_V0118_0 from offset[48x32]; $130
        add (32|M0)              acc2.0<1>:f   r22.0<1;1,0>:f    r2.0<1;1,0>:f    {Compacted,$1.dst} // $130
        add (32|M0)              acc0.0<1>:f   r84.0<1;1,0>:f    r90.0<1;1,0>:f   {Compacted}        // $131
        add (32|M0)              r32.0<1>:f    r122.0<1;1,0>:f   r96.0<1;1,0>:f   {Compacted}        // $132
        add (32|M0)              r34.0<1>:f    r124.0<1;1,0>:f   r100.0<1;1,0>:f  {Compacted}        // $133
        add (32|M0)              r36.0<1>:f    r120.0<1;1,0>:f   r104.0<1;1,0>:f  {Compacted}        // $134
        add (32|M0)              r38.0<1>:f    r46.0<1;1,0>:f    r86.0<1;1,0>:f   {Compacted}        // $135
        add (32|M0)              r40.0<1>:f    r44.0<1;1,0>:f    r88.0<1;1,0>:f   {Compacted}        // $136
        add (32|M0)              r2.0<1>:f     r42.0<1;1,0>:f    r92.0<1;1,0>:f   {Compacted}        // $137
        add (32|M0)              r42.0<1>:f    r78.0<1;1,0>:f    r98.0<1;1,0>:f   {Compacted}        // $138
        add (32|M0)              r44.0<1>:f    r82.0<1;1,0>:f    r102.0<1;1,0>:f  {Compacted}        // $139
        add (32|M0)              r46.0<1>:f    r48.0<1;1,0>:f    r106.0<1;1,0>:f  {Compacted}        // $140
        add (32|M0)              r48.0<1>:f    r80.0<1;1,0>:f    r108.0<1;1,0>:f  {Compacted}        // $141
        add (32|M0)              r50.0<1>:f    r50.0<1;1,0>:f    r110.0<1;1,0>:f  {Compacted}        // $142
        add (32|M0)              r74.0<1>:f    r26.0<1;1,0>:f    r94.0<1;1,0>:f   {Compacted}        // $143
        add (32|M0)              r22.0<1>:f    r30.0<1;1,0>:f    r54.0<1;1,0>:f   {Compacted,$10.dst} // $144
        add (32|M0)              r24.0<1>:f    r76.0<1;1,0>:f    r56.0<1;1,0>:f   {Compacted}        // $145
        add (32|M0)              r26.0<1>:f    acc2.0<1;1,0>:f   r58.0<1;1,0>:f                      // $146
        add (32|M0)              r28.0<1>:f    acc0.0<1;1,0>:f   r60.0<1;1,0>:f                      // $147
        add (32|M0)              r30.0<1>:f    r32.0<1;1,0>:f    r62.0<1;1,0>:f   {Compacted,$12.dst} // $148
        add (32|M0)              r32.0<1>:f    r34.0<1;1,0>:f    r64.0<1;1,0>:f   {Compacted}        // $149
        add (32|M0)              r34.0<1>:f    r36.0<1;1,0>:f    r66.0<1;1,0>:f   {Compacted}        // $150
        add (32|M0)              r36.0<1>:f    r38.0<1;1,0>:f    r68.0<1;1,0>:f   {Compacted}        // $151
        add (32|M0)              r38.0<1>:f    r40.0<1;1,0>:f    r6.0<1;1,0>:f    {Compacted,$13.dst} // $152
        add (32|M0)              r40.0<1>:f    r2.0<1;1,0>:f     r8.0<1;1,0>:f    {Compacted}        // $153
        add (32|M0)              r42.0<1>:f    r42.0<1;1,0>:f    r10.0<1;1,0>:f   {Compacted}        // $154 R{} IR{}{E:5,E:5,},  R{} IR{}{O:5,O:5,},  {BC=2}
        add (32|M0)              r44.0<1>:f    r44.0<1;1,0>:f    r12.0<1;1,0>:f   {Compacted}        // $155 R{} IR{}{E:6,E:6,},  R{} IR{}{O:6,O:6,},  {BC=2}
        add (32|M0)              r46.0<1>:f    r46.0<1;1,0>:f    r14.0<1;1,0>:f   {Compacted,$14.dst} // $156 R{} IR{}{E:7,E:7,},  R{} IR{}{O:7,O:7,},  {BC=2}
        add (32|M0)              r48.0<1>:f    r48.0<1;1,0>:f    r16.0<1;1,0>:f   {Compacted}        // $157 R{} IR{}{E:8,E:8,},  R{} IR{}{O:8,O:8,},  {BC=2}
        add (32|M0)              r50.0<1>:f    r50.0<1;1,0>:f    r18.0<1;1,0>:f   {Compacted}        // $158 R{} IR{}{E:9,E:9,},  R{} IR{}{O:9,O:9,},  {BC=2}
        add (32|M0)              r52.0<1>:f    r74.0<1;1,0>:f    r20.0<1;1,0>:f   {Compacted}        // $159
        store.ugm.d32x4.a64 (32|M0)  [r70:4]    r22:8              {$2} // ex_desc:0x0; desc:0x8003584 // $176
        add (16|M0)              r5.0<1>:uq    r70.0<1;1,0>:uq   0x10:uw              {F@7}          // $177
        add (16|M16)             r7.0<1>:uq    r72.0<1;1,0>:uq   0x10:uw              {F@7}          // $177
        store.ugm.d32x4.a64 (32|M0)  [r5:4]     r30:8              {A@1,$3} // ex_desc:0x0; desc:0x8003584 // $178
        sync.nop                             null                             {Compacted,$3.src}     // $179
(W)     send.dc0 (16|M0)         r5       r0      null:0  0x0            0x024C3000           {$4} // wr:1h+0, rd:4; hword scratch block read x8 //  scratch space fill: FL_Send_V0056_1 from offset[0x32]; $179
        store.ugm.d32x4.a64 (32|M0)  [r5:4]     r38:8              {A@5,$4} // ex_desc:0x0; desc:0x8003584 // $179
        add (16|M0)              r1.0<1>:q     r70.0<1;1,0>:q    32:w               {Compacted}      // $11
        sync.nop                             null                             {Compacted,I@1}        // $180
        add (16|M0)              r5.0<1>:uq    r1.0<1;1,0>:uq    0x10:uw              {$4.src}       // $180
        add (16|M16)             r1.0<1>:q     r72.0<1;1,0>:q    32:w               {Compacted}      // $11
        add (16|M16)             r7.0<1>:uq    r1.0<1;1,0>:uq    0x10:uw              {I@1}          // $180
        store.ugm.d32x4.a64 (32|M0)  [r5:4]     r46:8              {A@1,$5} // ex_desc:0x0; desc:0x8003584 // $181
(W)     mov (16|M0)              r112.0<1>:ud  r0.0<1;1,0>:ud                   {Compacted}          // $182
(W)     send.gtwy (8|M0)         null     r112    null:0  0x0            0x02000010           {EOT,I@1} // wr:1+0, rd:0; end of thread // $182


//.BankConflicts: 78
//.BankConflicts.SameBank: 64
//.BankConflicts.TwoSrc: 14
//.SIMD32ReadSuppressions: 7
//.SIMD16s: 465
//
//.RMWs: 0
//
//.accSubDef: 2
//.accSubUse: 2
//.accSubCandidateDef: 29
//.accSubCandidateUse: 29
