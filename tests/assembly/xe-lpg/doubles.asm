//.kernel d
//.platform MTL
//.thread_config numGRF=128, numAcc=4, numSWSB=16
//.options_string "-platform MTL -noverifyCISA -output -asmToConsole "
//.instCount 60
//.RA type	LOCAL_ROUND_ROBIN_RA


// .inputs
// +----------+----------+--------+----------+------------------+
// | id       | type     |  bytes | at       | from             |
// +----------+----------+--------+----------+------------------+
// | V0040    | :w x 16  |   0x20 | r1       | cti+0x0          |
// | V0041    | :w x 16  |   0x20 | r2       | cti+0x20         |
// | V0042    | :w x 16  |   0x20 | r3       | cti+0x40         |
// | V0038    | :d x 8   |   0x20 | r4       | cti+0x60         |
// | V0074    | :uq      |    0x8 | r5       | cti+0x80         |
// | V0034    | :uq      |    0x8 | r5+0x8   | cti+0x88         |
// | V0035    | :df      |    0x8 | r5+0x10  | cti+0x90         |
// | V0043    | :d       |    0x4 | r5+0x18  | cti+0x98         |
// | V0044    | :d       |    0x4 | r5+0x1C  | cti+0x9C         |
// | V0039    | :d x 3   |    0xC | r6       | cti+0xA0         |
// +----------+----------+--------+----------+------------------+


// B000: Preds:{},  Succs:{B001}
cross_thread_prolog:
(W)     mov (8|M0)               r127.0<1>:ud  0x0:ud                                                //  ALU pipe: int; 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       //  ALU pipe: int; 
(W)     send.dc0 (8|M0)          r1       r127    null:0  0x0            0x024844FD           {A@1,$0} // wr:1h+0, rd:4; oword aligned block read x8 // 
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x80:uw              {$0.src}       //  ALU pipe: int; 
(W)     send.dc0 (8|M0)          r5       r127    null:0  0x0            0x022843FD           {A@1,$1} // wr:1h+0, rd:2; oword aligned block read x4 // 
// B001: Preds:{B000},  Succs:{B002, B005}
// _main_0:
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {A@1}         // $1
        sync.nop                             null                             {Compacted,A@1}        // $2
        sync.nop                             null                             {Compacted,$1.dst}     // $2
(W)     mul (1|M0)               acc0.0<1>:d   r6.0<0;1,0>:d     r0.2<0;1,0>:uw   {Compacted,A@1}    //  ALU pipe: int; $2
(W)     mach (1|M0)              r2.0<1>:d     r6.0<0;1,0>:d     r0.1<0;1,0>:d    {Compacted,$0.dst} //  ALU pipe: int; $4
(W)     mov (2|M0)               r20.0<1>:ud   r5.2<1;1,0>:ud                                        //  ALU pipe: int; $14
        add (16|M0)              r7.0<1>:d     r2.0<0;1,0>:d     r1.0<1;1,0>:uw   {I@2}              //  ALU pipe: int; $4
        add (16|M0)              r9.0<1>:d     r7.0<1;1,0>:d     r4.0<0;1,0>:d    {Compacted,I@1}    //  ALU pipe: int; $5
(W)     send.dc1 (1|M0)          r3       r20     null:0  0x0            0x041401FF           {$2} // wr:2+0, rd:1; a64 dword gathering read // $15
        shl (16|M0)              r11.0<1>:d    r9.0<1;1,0>:d     3:w               {Compacted,I@1}   //  ALU pipe: int; $6
        add (16|M0)              r13.0<1>:d    r11.0<1;1,0>:d    r5.6<0;1,0>:d    {Compacted,I@1}    //  ALU pipe: int; $7
        send.dc1 (16|M0)         r15      r13     null:0  0x0            0x04405C00           {A@1,$3} // wr:2+0, rd:4; untyped surface read with xy // $9
(W)     cmp (16|M0)   (gt)f0.0   null<1>:f     r3.0<0;1,0>:f     0.0:f               {$2.dst}        //  ALU pipe: float; $16
        mov (8|M0)               r33.0<2>:d    r15.0<1;1,0>:d                   {$3.dst}             //  ALU pipe: int; $10
        mov (8|M8)               r35.0<2>:d    r16.0<1;1,0>:d                                        //  ALU pipe: int; $11
        mov (8|M0)               r33.1<2>:d    r17.0<1;1,0>:d                                        //  ALU pipe: int; $12
        mov (8|M8)               r35.1<2>:d    r18.0<1;1,0>:d                                        //  ALU pipe: int; $13
(W&~f0.0) jmpi                               _0_007                                                  //  ALU pipe: int; $17
// B002: Preds:{B001},  Succs:{B003}
_0_008:
(W)     mov (1|M0)               r2.1<1>:f     r3.0<0;1,0>:f                    {Compacted}          //  ALU pipe: float; $19
(W)     mov (1|M0)               r2.2<1>:d     0:w                                                   //  ALU pipe: int; $20
// B003: Preds:{B004, B002},  Succs:{B004, B005}
_0_009:
        sync.nop                             null                             {Compacted,F@1}        // $22
(W)     mov (1|M0)               r2.2<1>:df    r2.1<0;1,0>:f                    {$6}                 //  ALU pipe: math; $22
(W)     add (1|M0)               r2.2<1>:d     r2.2<0;1,0>:d     1:w               {I@1}             //  ALU pipe: int; $26
        sync.nop                             null                             {Compacted,$6.dst}     // $23
        mad (8|M0)               r37.0<1>:df   r2.2<0;0>:df      r33.0<1;0>:df     r5.2<0>:df       {$4} //  ALU pipe: math; $23
        mad (8|M8)               r39.0<1>:df   r2.2<0;0>:df      r35.0<1;0>:df     r5.2<0>:df       {$5} //  ALU pipe: math; $23
(W)     mov (1|M0)               r2.3<1>:f     r2.2<0;1,0>:d                    {I@1}                //  ALU pipe: float; $27
        cmp (8|M0)    (gt)f0.1   null<1>:df    r37.0<1;1,0>:df   r5.2<0;1,0>:df   {$4}               //  ALU pipe: math; $24
        cmp (8|M8)    (gt)f0.1   null<1>:df    r39.0<1;1,0>:df   r5.2<0;1,0>:df   {$5}               //  ALU pipe: math; $24
(W)     cmp (16|M0)   (gt)f1.0   null<1>:f     r3.0<0;1,0>:f     r2.3<0;1,0>:f    {F@1}              //  ALU pipe: float; $28 R{} IR{}{O:0,O:0,},  {BC=1}
(f0.1)  sel (8|M0)               r33.0<1>:df   -r37.0<1;1,0>:df  r37.0<1;1,0>:df  {$4}               //  ALU pipe: math; $25
(f0.1)  sel (8|M8)               r35.0<1>:df   -r39.0<1;1,0>:df  r39.0<1;1,0>:df  {$5}               //  ALU pipe: math; $25
(W&~f1.0) jmpi                               _0_007                                                  //  ALU pipe: int; $29
// B004: Preds:{B003},  Succs:{B003}
_0_010:
(W)     shl (1|M0)               r2.6<1>:d     r2.2<0;1,0>:d     2:w                                 //  ALU pipe: int; $31
(W)     add (1|M0)               r5.0<1>:d     r2.6<0;1,0>:d     r5.7<0;1,0>:d    {I@1}              //  ALU pipe: int; $32
(W)     send.dc0 (1|M0)          r19      r5      null:0  0x0            0x02110801           {A@1,$7} // wr:1+0, rd:1; byte gathering read 32b // $34
(W)     mov (1|M0)               r2.1<1>:f     r19.0<0;1,0>:f                   {Compacted,$7.dst}   //  ALU pipe: float; $35
(W)     jmpi                                 _0_009                                                  // $36
// B005: Preds:{B003, B001},  Succs:{}
_0_007:
        add (8|M0)               r41.0<1>:df   r33.0<1;1,0>:df   r5.2<0;1,0>:df   {$4}               //  ALU pipe: math; $38
        add (8|M8)               r43.0<1>:df   r35.0<1;1,0>:df   r5.2<0;1,0>:df   {$5}               //  ALU pipe: math; $38
        mov (8|M0)               r29.0<2>:f    r33.0<1;1,0>:df                  {$8}                 //  ALU pipe: math; $45
        mov (8|M8)               r31.0<2>:f    r35.0<1;1,0>:df                  {$9}                 //  ALU pipe: math; $45
        shl (16|M0)              r27.0<1>:d    r9.0<1;1,0>:d     2:w               {Compacted}       //  ALU pipe: int; $46
        mov (8|M0)               r21.0<1>:d    r41.0<2;1,0>:d                   {$4.dst}             //  ALU pipe: int; $39
        mov (8|M0)               r23.0<1>:d    r41.1<2;1,0>:d                                        //  ALU pipe: int; $41
        mov (8|M8)               r22.0<1>:d    r43.0<2;1,0>:d                   {$5.dst}             //  ALU pipe: int; $40
        mov (8|M8)               r24.0<1>:d    r43.1<2;1,0>:d                                        //  ALU pipe: int; $42
        mov (8|M0)               r25.0<1>:ud   r29.0<2;1,0>:ud                  {$8.dst}             //  ALU pipe: int; $45
        mov (8|M8)               r26.0<1>:ud   r31.0<2;1,0>:ud                  {$9.dst}             //  ALU pipe: int; $45
        add (16|M0)              r27.0<1>:d    r27.0<1;1,0>:d    r5.7<0;1,0>:d    {Compacted,I@7}    //  ALU pipe: int; $47
(W)     mov (8|M0)               r127.0<1>:f   r0.0<1;1,0>:f                    {Compacted}          //  ALU pipe: float; $50
        send.dc1 (16|M0)         null     r13     r21:4   0x0            0x04025C00           {A@4,$10} // wr:2+4, rd:0; untyped surface write with xy // $44
        sync.nop                             null                             {Compacted,I@1}        // $49
        send.dc1 (16|M0)         null     r27     r25:2   0x0            0x04025E01           {$11} // wr:2+2, rd:0; untyped surface write with x // $49
(W)     send.gtwy (1|M0)         null     r127    null:0  0x0            0x02000010           {EOT,A@1} // wr:1+0, rd:0; end of thread // $50


//.BankConflicts: 1
//.ByteRMWs: 0
//


//.numALUInst: 49
//.accSubDef: 0
//.accSubUse: 0
//.accSubCandidateDef: 0
//.accSubCandidateUse: 0
//
//
//.singlePipeAtOneDistNum: 12
//.allAtOneDistNum: 4
//.syncInstCount: 5
//.tokenReuseCount: 0
//.AfterWriteTokenDepCount: 10
//.AfterReadTokenDepCount: 1
