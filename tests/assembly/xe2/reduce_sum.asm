//.kernel reduce_sum
//.platform XE2
//.thread_config numGRF=128, numAcc=4, numSWSB=16
//.options_string "-platform XE2 -output -asmToConsole "
//.instCount 170
//.RA type	LOCAL_ROUND_ROBIN_BC_RA


// .inputs
// +----------+----------+--------+----------+------------------+
// | id       | type     |  bytes | at       | from             |
// +----------+----------+--------+----------+------------------+
// | V0042    | :w x 32  |   0x40 | r1       | pti[tid]+0x0     |
// | V0043    | :w x 32  |   0x40 | r2       | pti[tid]+0x40    |
// | V0044    | :w x 32  |   0x40 | r3       | pti[tid]+0x80    |
// | V0039    | :d x 8   |   0x20 | r4       | cti+0x0          |
// | V0034    | :uq      |    0x8 | r4+0x20  | cti+0x20         |
// | V0035    | :uq      |    0x8 | r4+0x28  | cti+0x28         |
// | V0036    | :d       |    0x4 | r4+0x30  | cti+0x30         |
// | V0040    | :d x 3   |    0xC | r4+0x34  | cti+0x34         |
// | V0041    | :d x 3   |    0xC | r5       | cti+0x40         |
// +----------+----------+--------+----------+------------------+


// B000: Preds:{},  Succs:{B001}
per_thread_prolog:
(W)     mov (16|M0)              r127.0<1>:ud  0x0:ud                                                //  ALU pipe: int; 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       //  ALU pipe: int; 
(W)     and (1|M0)               r127.0<1>:uw  r0.4<0;1,0>:uw    0xFF:uw                             //  ALU pipe: int; 
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x60:ud              {I@2}          //  ALU pipe: int; 
(W)     mad (1|M0)               r127.0<1>:ud  r127.2<0;0>:ud    r127.0<0;0>:uw    0xC0:uw              {I@1} //  ALU pipe: int; 
(W)     load.ugm.d32x32t.a32.ca.cc (1|M0)  r1:2 bti[255][r127:1]   {A@1,$0} // ex_desc:0xFF000000; desc:0x6229E500 // 
(W)     load.ugm.d32x16t.a32.ca.cc (1|M0)  r3:1 bti[255][r127:1+0x80]  {$1} // ex_desc:0xFF080000; desc:0x6219D500 // 
        nop                                                                                          // 
// B001: Preds:{B000},  Succs:{B002}
// cross_thread_prolog:
        sync.nop                             null                             {Compacted,$1.src}     // 
(W)     and (1|M0)               r127.0<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud              {$0.src} //  ALU pipe: int; 
(W)     load.ugm.d32x16t.a32.ca.cc (1|M0)  r4:1 bti[255][r127:1]   {A@1,$2} // ex_desc:0xFF000000; desc:0x6219D500 // 
(W)     load.ugm.d32x8t.a32.ca.cc (1|M0)  r5:1  bti[255][r127:1+0x40]  {$3} // ex_desc:0xFF040000; desc:0x6219C500 // 
// B002: Preds:{B001},  Succs:{B003, B004}
// _main_0:
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {A@1}         // $1
(W)     shl (1|M0)               r3.0<1>:d     r0.1<0;1,0>:d     8:w               {Compacted,A@1,$1.dst} //  ALU pipe: int; $2
        sync.nop                             null                             {Compacted,$3.dst}     // $3
        mov (32|M0)              r5.0<1>:d     r1.0<1;1,0>:uw                   {$0.dst}             //  ALU pipe: int; $3
        add3 (32|M0)             r7.0<1>:d     r3.0<0;0>:d       r5.0<1;0>:d       r4.0<0>:d        {Compacted,@1,$2.dst} //  ALU pipe: int; $4
        cmp (32|M0)   (lt)f3.0   null<1>:d     r7.0<1;1,0>:d     r4.12<0;1,0>:d   {I@1}              //  ALU pipe: int; $5
(f3.0)  goto (32|M0)                         _0_034            _0_034                                //  ALU pipe: int; $6
// B003: [inDivergent],  Preds:{B002},  Succs:{B007}
_0_035:
        mov (32|M0)              r9.0<1>:ud    0x0:ud                              {Compacted}       //  ALU pipe: int; $8
        goto (32|M0)                         _0_034            _0_036                                // $9
// B004: [inDivergent],  Preds:{B002},  Succs:{B005}
_0_034:
        join (32|M0)                         _0_036                                                  // 
L312:
        mov (32|M0)              r11.0<1>:ud   0x0:ud                              {Compacted}       //  ALU pipe: int; $11
        mov (32|M0)              r13.0<1>:ud   0x0:ud                              {Compacted}       //  ALU pipe: int; $12
        mov (32|M0)              r15.0<1>:f    0.0:f                               {Compacted}       //  ALU pipe: float; $13
        mov (32|M0)              r17.0<1>:f    0.0:f                               {Compacted}       //  ALU pipe: float; $14
// B005: [inDivergent],  Preds:{B005, B004},  Succs:{B006, B005}
_0_037:
        mov (16|M0)              r113.0<2>:ud  r7.0<1;1,0>:ud                   {Compacted}          //  ALU pipe: int; $17
        mov (16|M16)             r115.0<2>:ud  r8.0<1;1,0>:ud                   {Compacted}          //  ALU pipe: int; $17
        shl (16|M0)              r117.0<1>:q   r113.0<2;1,0>:d   4:w               {I@2}             //  ALU pipe: int; $17
        shl (16|M16)             r119.0<1>:q   r115.0<2;1,0>:d   4:w               {I@2}             //  ALU pipe: int; $17
        add (16|M0)              r19.0<1>:q    r117.0<1;1,0>:q   r4.4<0;1,0>:q    {Compacted,I@2}    //  ALU pipe: int; $18
        add (16|M16)             r21.0<1>:q    r119.0<1;1,0>:q   r4.4<0;1,0>:q    {Compacted,I@2}    //  ALU pipe: int; $18
        load.ugm.d32x4.a64 (32|M0)  r23:8       [r19:4]            {I@1,$4} // ex_desc:0x0; desc:0x8803580 // $19
        add (32|M0)              r7.0<1>:d     r7.0<1;1,0>:d     r4.13<0;1,0>:d                      //  ALU pipe: int; $24
        cmp (32|M0)   (lt)f0.0   null<1>:d     r7.0<1;1,0>:d     r4.12<0;1,0>:d   {I@1}              //  ALU pipe: int; $25
        add (32|M0)              r17.0<1>:f    r17.0<1;1,0>:f    r23.0<1;1,0>:f   {Compacted,@1,$4.dst} //  ALU pipe: float; $20
        add (32|M0)              r15.0<1>:f    r15.0<1;1,0>:f    r25.0<1;1,0>:f   {Compacted}        //  ALU pipe: float; $21
        add (32|M0)              r13.0<1>:f    r13.0<1;1,0>:f    r27.0<1;1,0>:f   {Compacted}        //  ALU pipe: float; $22
        add (32|M0)              r11.0<1>:f    r11.0<1;1,0>:f    r29.0<1;1,0>:f   {Compacted}        //  ALU pipe: float; $23
(f0.0)  goto.b (32|M0)                       _0_038            _0_037                                //  ALU pipe: int; $26
// B006: [inDivergent],  Preds:{B005},  Succs:{B007}
_0_038:
        join (32|M0)                         _0_036                                                  // 
L520:
        add (32|M0)              acc0.0<1>:f   r17.0<1;1,0>:f    r15.0<1;1,0>:f   {Compacted,F@3}    //  ALU pipe: float; $28
        add (32|M0)              acc2.0<1>:f   r13.0<1;1,0>:f    r11.0<1;1,0>:f   {Compacted,F@2}    //  ALU pipe: float; $29
        add (32|M0)              r9.0<1>:f     acc0.0<1;1,0>:f   acc2.0<1;1,0>:f  {Compacted}        //  ALU pipe: float; $30
// B007: Preds:{B006, B003},  Succs:{B008, B009}
_0_036:
        join (32|M0)                         L560                                                    // 
L560:
        shl (32|M0)              r31.0<1>:d    r5.0<1;1,0>:d     2:w               {Compacted}       //  ALU pipe: int; $32
        store.slm.d32.a32 (32|M0)  [r31:2]      r9:2               {A@1,$5} // ex_desc:0x0; desc:0x4000504 // $33
(W)     send.slm (1|M0)          r97      r0  null:0  0x0            0x0210001F           {$6} // wr:1+0, rd:1; fence.slm.none.group // $34
(W)     mov (1|M0)               r98.2<1>:f    0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $35
(W)     mov (2|M0)               r98.10<1>:ub  r0.11<0;1,0>:ub                  {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $35
(W)     mov (8|M0)               null<1>:ud    r97.0<1;1,0>:ud                  {Compacted,$6.dst}   //  memory fence commit; ALU pipe: int; $35
(W)     send.gtwy (1|M0)         null     r98  null:0  0x0            0x02000004           {I@2,$7} // wr:1+0, rd:0; signal barrier // $35
(W)     sync.bar                             0x0                                                     // $35
        cmp (32|M0)   (lt)f2.0   null<2>:uw    r1.0<1;1,0>:uw    0x80:uw                             //  ALU pipe: int; $36
(~f2.0) goto (32|M0)                         _0_039            _0_039                                //  ALU pipe: int; $37
// B008: [inDivergent],  Preds:{B007},  Succs:{B009}
_0_040:
        add (32|M0)              r33.0<1>:d    r31.0<1;1,0>:d    512:w               {Compacted}     //  ALU pipe: int; $39
        load.slm.d32.a32 (32|M0)  r37:2         [r31:2]            {$8} // ex_desc:0x0; desc:0x4200500 // $41
        load.slm.d32.a32 (32|M0)  r35:2         [r33:2]            {I@1,$9} // ex_desc:0x0; desc:0x4200500 // $40
        sync.nop                             null                             {Compacted,$9.dst}     // $42
        add (32|M0)              r39.0<1>:f    r37.0<1;1,0>:f    r35.0<1;1,0>:f   {Compacted,$8.dst} //  ALU pipe: float; $42
        store.slm.d32.a32 (32|M0)  [r31:2]      r39:2              {F@1,$10} // ex_desc:0x0; desc:0x4000504 // $43
// B009: Preds:{B008, B007},  Succs:{B010, B011}
_0_039:
        join (32|M0)                         L784                                                    // 
L784:
(W)     send.slm (1|M0)          r99      r0  null:0  0x0            0x0210001F           {$11} // wr:1+0, rd:1; fence.slm.none.group // $45
(W)     mov (1|M0)               r100.2<1>:f   0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $46
(W)     mov (2|M0)               r100.10<1>:ub  r0.11<0;1,0>:ub                 {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $46
(W)     mov (8|M0)               null<1>:ud    r99.0<1;1,0>:ud                  {Compacted,$11.dst}  //  memory fence commit; ALU pipe: int; $46
(W)     send.gtwy (1|M0)         null     r100  null:0  0x0            0x02000004           {I@2,$12} // wr:1+0, rd:0; signal barrier // $46
(W)     sync.bar                             0x0                                                     // $46
        cmp (32|M0)   (lt)f1.0   null<2>:uw    r1.0<1;1,0>:uw    0x40:uw                             //  ALU pipe: int; $47
(~f1.0) goto (32|M0)                         _0_041            _0_041                                //  ALU pipe: int; $48
// B010: [inDivergent],  Preds:{B009},  Succs:{B011}
_0_042:
        add (32|M0)              r41.0<1>:d    r31.0<1;1,0>:d    256:w               {Compacted}     //  ALU pipe: int; $50
        load.slm.d32.a32 (32|M0)  r45:2         [r31:2]            {$13} // ex_desc:0x0; desc:0x4200500 // $52
        load.slm.d32.a32 (32|M0)  r43:2         [r41:2]            {I@1,$14} // ex_desc:0x0; desc:0x4200500 // $51
        sync.nop                             null                             {Compacted,$14.dst}    // $53
        add (32|M0)              r47.0<1>:f    r45.0<1;1,0>:f    r43.0<1;1,0>:f   {Compacted,$13.dst} //  ALU pipe: float; $53
        store.slm.d32.a32 (32|M0)  [r31:2]      r47:2              {F@1,$15} // ex_desc:0x0; desc:0x4000504 // $54
// B011: Preds:{B010, B009},  Succs:{B012, B013}
_0_041:
        join (32|M0)                         L984                                                    // 
L984:
(W)     send.slm (1|M0)          r101     r0  null:0  0x0            0x0210001F           {$0} // wr:1+0, rd:1; fence.slm.none.group // $56
(W)     mov (1|M0)               r102.2<1>:f   0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $57
(W)     mov (2|M0)               r102.10<1>:ub  r0.11<0;1,0>:ub                 {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $57
(W)     mov (8|M0)               null<1>:ud    r101.0<1;1,0>:ud                 {Compacted,$0.dst}   //  memory fence commit; ALU pipe: int; $57
(W)     send.gtwy (1|M0)         null     r102  null:0  0x0            0x02000004           {I@2,$1} // wr:1+0, rd:0; signal barrier // $57
(W)     sync.bar                             0x0                                                     // $57
        cmp (32|M0)   (lt)f0.0   null<2>:uw    r1.0<1;1,0>:uw    0x20:uw                             //  ALU pipe: int; $58
(~f0.0) goto (32|M0)                         _0_043            _0_043                                //  ALU pipe: int; $59
// B012: [inDivergent],  Preds:{B011},  Succs:{B013}
_0_044:
        add (32|M0)              r49.0<1>:d    r31.0<1;1,0>:d    128:w               {Compacted}     //  ALU pipe: int; $61
        load.slm.d32.a32 (32|M0)  r53:2         [r31:2]            {$2} // ex_desc:0x0; desc:0x4200500 // $63
        load.slm.d32.a32 (32|M0)  r51:2         [r49:2]            {I@1,$3} // ex_desc:0x0; desc:0x4200500 // $62
        sync.nop                             null                             {Compacted,$3.dst}     // $64
        add (32|M0)              r55.0<1>:f    r53.0<1;1,0>:f    r51.0<1;1,0>:f   {Compacted,$2.dst} //  ALU pipe: float; $64
        store.slm.d32.a32 (32|M0)  [r31:2]      r55:2              {F@1,$4} // ex_desc:0x0; desc:0x4000504 // $65
// B013: Preds:{B012, B011},  Succs:{B014, B015}
_0_043:
        join (32|M0)                         L1184                                                   // 
L1184:
(W)     send.slm (1|M0)          r103     r0  null:0  0x0            0x0210001F           {$6} // wr:1+0, rd:1; fence.slm.none.group // $67
(W)     mov (1|M0)               r104.2<1>:f   0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $68
(W)     mov (2|M0)               r104.10<1>:ub  r0.11<0;1,0>:ub                 {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $68
(W)     mov (8|M0)               null<1>:ud    r103.0<1;1,0>:ud                 {Compacted,$6.dst}   //  memory fence commit; ALU pipe: int; $68
(W)     send.gtwy (1|M0)         null     r104  null:0  0x0            0x02000004           {I@2,$8} // wr:1+0, rd:0; signal barrier // $68
(W)     sync.bar                             0x0                                                     // $68
        cmp (32|M0)   (lt)f3.0   null<2>:uw    r1.0<1;1,0>:uw    0x10:uw                             //  ALU pipe: int; $69
(~f3.0) goto (32|M0)                         _0_045            _0_045                                //  ALU pipe: int; $70
// B014: [inDivergent],  Preds:{B013},  Succs:{B015}
_0_046:
        add (32|M0)              r57.0<1>:d    r31.0<1;1,0>:d    64:w               {Compacted}      //  ALU pipe: int; $72
        load.slm.d32.a32 (32|M0)  r61:2         [r31:2]            {$9} // ex_desc:0x0; desc:0x4200500 // $74
        load.slm.d32.a32 (32|M0)  r59:2         [r57:2]            {I@1,$11} // ex_desc:0x0; desc:0x4200500 // $73
        sync.nop                             null                             {Compacted,$11.dst}    // $75
        add (32|M0)              r63.0<1>:f    r61.0<1;1,0>:f    r59.0<1;1,0>:f   {Compacted,$9.dst} //  ALU pipe: float; $75
        store.slm.d32.a32 (32|M0)  [r31:2]      r63:2              {F@1,$13} // ex_desc:0x0; desc:0x4000504 // $76
// B015: Preds:{B014, B013},  Succs:{B016, B017}
_0_045:
        join (32|M0)                         L1384                                                   // 
L1384:
(W)     send.slm (1|M0)          r105     r0  null:0  0x0            0x0210001F           {$14} // wr:1+0, rd:1; fence.slm.none.group // $78
(W)     mov (1|M0)               r106.2<1>:f   0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $79
(W)     mov (2|M0)               r106.10<1>:ub  r0.11<0;1,0>:ub                 {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $79
(W)     mov (8|M0)               null<1>:ud    r105.0<1;1,0>:ud                 {Compacted,$14.dst}  //  memory fence commit; ALU pipe: int; $79
(W)     send.gtwy (1|M0)         null     r106  null:0  0x0            0x02000004           {I@2,$0} // wr:1+0, rd:0; signal barrier // $79
(W)     sync.bar                             0x0                                                     // $79
        cmp (32|M0)   (lt)f2.0   null<2>:uw    r1.0<1;1,0>:uw    0x8:uw                              //  ALU pipe: int; $80
(~f2.0) goto (32|M0)                         _0_047            _0_047                                //  ALU pipe: int; $81
// B016: [inDivergent],  Preds:{B015},  Succs:{B017}
_0_048:
        add (32|M0)              r65.0<1>:d    r31.0<1;1,0>:d    32:w               {Compacted}      //  ALU pipe: int; $83
        load.slm.d32.a32 (32|M0)  r69:2         [r31:2]            {$2} // ex_desc:0x0; desc:0x4200500 // $85
        load.slm.d32.a32 (32|M0)  r67:2         [r65:2]            {I@1,$3} // ex_desc:0x0; desc:0x4200500 // $84
        sync.nop                             null                             {Compacted,$3.dst}     // $86
        add (32|M0)              r71.0<1>:f    r69.0<1;1,0>:f    r67.0<1;1,0>:f   {Compacted,$2.dst} //  ALU pipe: float; $86
        store.slm.d32.a32 (32|M0)  [r31:2]      r71:2              {F@1,$6} // ex_desc:0x0; desc:0x4000504 // $87
// B017: Preds:{B016, B015},  Succs:{B018, B019}
_0_047:
        join (32|M0)                         L1584                                                   // 
L1584:
(W)     send.slm (1|M0)          r107     r0  null:0  0x0            0x0210001F           {$9} // wr:1+0, rd:1; fence.slm.none.group // $89
(W)     mov (1|M0)               r108.2<1>:f   0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $90
(W)     mov (2|M0)               r108.10<1>:ub  r0.11<0;1,0>:ub                 {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $90
(W)     mov (8|M0)               null<1>:ud    r107.0<1;1,0>:ud                 {Compacted,$9.dst}   //  memory fence commit; ALU pipe: int; $90
(W)     send.gtwy (1|M0)         null     r108  null:0  0x0            0x02000004           {I@2,$11} // wr:1+0, rd:0; signal barrier // $90
(W)     sync.bar                             0x0                                                     // $90
        cmp (32|M0)   (lt)f1.0   null<2>:uw    r1.0<1;1,0>:uw    0x4:uw                              //  ALU pipe: int; $91
(~f1.0) goto (32|M0)                         _0_049            _0_049                                //  ALU pipe: int; $92
// B018: [inDivergent],  Preds:{B017},  Succs:{B019}
_0_050:
        add (32|M0)              r73.0<1>:d    r31.0<1;1,0>:d    16:w               {Compacted}      //  ALU pipe: int; $94
        load.slm.d32.a32 (32|M0)  r77:2         [r31:2]            {$14} // ex_desc:0x0; desc:0x4200500 // $96
        load.slm.d32.a32 (32|M0)  r75:2         [r73:2]            {I@1,$2} // ex_desc:0x0; desc:0x4200500 // $95
        sync.nop                             null                             {Compacted,$2.dst}     // $97
        add (32|M0)              r79.0<1>:f    r77.0<1;1,0>:f    r75.0<1;1,0>:f   {Compacted,$14.dst} //  ALU pipe: float; $97
        store.slm.d32.a32 (32|M0)  [r31:2]      r79:2              {F@1,$3} // ex_desc:0x0; desc:0x4000504 // $98
// B019: Preds:{B018, B017},  Succs:{B020, B021}
_0_049:
        join (32|M0)                         L1784                                                   // 
L1784:
(W)     send.slm (1|M0)          r109     r0  null:0  0x0            0x0210001F           {$9} // wr:1+0, rd:1; fence.slm.none.group // $100
(W)     mov (1|M0)               r110.2<1>:f   0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $101
(W)     mov (2|M0)               r110.10<1>:ub  r0.11<0;1,0>:ub                 {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $101
(W)     mov (8|M0)               null<1>:ud    r109.0<1;1,0>:ud                 {Compacted,$9.dst}   //  memory fence commit; ALU pipe: int; $101
(W)     send.gtwy (1|M0)         null     r110  null:0  0x0            0x02000004           {I@2,$14} // wr:1+0, rd:0; signal barrier // $101
(W)     sync.bar                             0x0                                                     // $101
        cmp (32|M0)   (lt)f0.0   null<2>:uw    r1.0<1;1,0>:uw    0x2:uw                              //  ALU pipe: int; $102
(~f0.0) goto (32|M0)                         _0_051            _0_051                                //  ALU pipe: int; $103
// B020: [inDivergent],  Preds:{B019},  Succs:{B021}
_0_052:
        load.slm.d32x3.a32 (32|M0)  r81:6       [r31:2]            {$2} // ex_desc:0x0; desc:0x4602500 // $105
        add (32|M0)              r87.0<1>:f    r81.0<1;1,0>:f    r85.0<1;1,0>:f   {Compacted,$2.dst} //  ALU pipe: float; $106
        store.slm.d32.a32 (32|M0)  [r31:2]      r87:2              {F@1,$9} // ex_desc:0x0; desc:0x4000504 // $107
// B021: Preds:{B020, B019},  Succs:{B022, B023}
_0_051:
        join (32|M0)                         L1952                                                   // 
L1952:
(W)     send.slm (1|M0)          r111     r0  null:0  0x0            0x0210001F           {$2} // wr:1+0, rd:1; fence.slm.none.group // $109
(W)     mov (1|M0)               r112.2<1>:f   0.0:f                               {Compacted}       //  signal barrier payload init; (0x00000000:f); ALU pipe: float; $110
(W)     mov (2|M0)               r112.10<1>:ub  r0.11<0;1,0>:ub                 {F@1}                //  signal barrier payload (nprods, ncons); ALU pipe: int; $110
(W)     mov (8|M0)               null<1>:ud    r111.0<1;1,0>:ud                 {Compacted,$2.dst}   //  memory fence commit; ALU pipe: int; $110
(W)     send.gtwy (1|M0)         null     r112  null:0  0x0            0x02000004           {I@2,$2} // wr:1+0, rd:0; signal barrier // $110
(W)     sync.bar                             0x0                                                     // $110
        cmp (32|M0)   (eq)f1.0   null<2>:w     r1.0<1;1,0>:w     0:w                                 //  ALU pipe: int; $111
(~f1.0) goto (32|M0)                         _0_053            _0_053                                //  ALU pipe: int; $112
// B022: [inDivergent],  Preds:{B021},  Succs:{B023}
_0_054:
        load.slm.d32x2.a32 (32|M0)  r89:4       [r31:2]            {$5} // ex_desc:0x0; desc:0x4401500 // $114
        add (32|M0)              r93.0<1>:f    r89.0<1;1,0>:f    r91.0<1;1,0>:f   {Compacted,$5.dst} //  ALU pipe: float; $115
        store.slm.d32.a32 (32|M0)  [r31:2]      r93:2              {F@1,$7} // ex_desc:0x0; desc:0x4000504 // $116
// B023: Preds:{B022, B021},  Succs:{B024, B025}
_0_053:
        join (32|M0)                         L2120                                                   // 
L2120:
(~f1.0) goto (32|M0)                         _0_055            _0_055                                //  ALU pipe: int; $118
// B024: [inDivergent],  Preds:{B023},  Succs:{B025}
_0_056:
(W)     mov (1|M0)               r95.0<1>:ud   0x0:uw                                                //  ALU pipe: int; $120
(W)     shl (1|M0)               r2.1<1>:q     r0.1<0;1,0>:ud    2:w                                 //  ALU pipe: int; $123
(W)     load.slm.d32x1t.a32 (1|M0)  r2:1        [r95:1]            {I@1,$10} // ex_desc:0x0; desc:0x2108500 // $121
(W)     add (1|M0)               r96.0<1>:q    r2.1<0;1,0>:q     r4.5<0;1,0>:q    {Compacted,$10.dst} //  ALU pipe: int; $124
(W)     store.ugm.d32x1t.a64 (1|M0)  [r96:1]    r2:1               {I@1,$12} // ex_desc:0x0; desc:0x2008584 // $125
// B025: Preds:{B024, B023},  Succs:{}
_0_055:
        join (32|M0)                         L2224                                                   // 
L2224:
(W)     mov (16|M0)              r127.0<1>:f   r0.0<1;1,0>:f                    {Compacted}          //  ALU pipe: float; $127
(W)     send.gtwy (1|M0)         null     r127  null:0  0x0            0x02000010           {EOT,F@1,$0} // wr:1+0, rd:0; end of thread // $127


//.BankConflicts: 0
//.ByteRMWs: 0
//


//.numALUInst: 98
//.accSubDef: 2
//.accSubUse: 2
//.accSubCandidateDef: 2
//.accSubCandidateUse: 2
//
//
//.singlePipeAtOneDistNum: 31
//.allAtOneDistNum: 5
//.syncInstCount: 8
//.tokenReuseCount: 3
//.AfterWriteTokenDepCount: 28
//.AfterReadTokenDepCount: 2
