//.kernel shuffle
//.platform TGLLP
//.thread_config numGRF=128, numAcc=2, numSWSB=16
//.options_string "-noschedule "
//.instCount 46
//.RA type	TRIVIAL_RA


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0039    | :w x 16  |     32 | r1       | general    |
// | V0040    | :w x 16  |     32 | r2       | general    |
// | V0041    | :w x 16  |     32 | r3       | general    |
// | V0036    | :d x 8   |     32 | r4       | general    |
// | V0074    | :uq      |      8 | r5       | general    |
// | V0075    | :uq      |      8 | r5+8     | general    |
// | V0037    | :d x 3   |     12 | r5+16    | general    |
// | V0038    | :d x 3   |     12 | r6       | general    |
// +----------+----------+--------+----------+------------+


// B000: Preds:{},  Succs:{}
_main:
(W)     mov (8|M0)               r7.0<1>:ud    r0.0<1;1,0>:ud                                        // $1
(W)     mov (16|M0)              a0.0<1>:uw    0x0:uw                                                // $1
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {@1}          // $1
        mul (16|M0)              r38.0<1>:d    r5.5<0;1,0>:d     r3.0<16;16,1>:uw {@1}               // $4
        add (16|M0)              r8.0<1>:d     r38.0<8;8,1>:d    r2.0<16;16,1>:uw {@1}               // $5
(W)     mul (8|M0)               acc0.0<1>:d   r5.4<0;1,0>:d     r8.0<2;1,0>:uw   {Compacted,@1}     // $5
        mach (8|M0)              r8.0<1>:d     r5.4<0;1,0>:d     r8.0<8;8,1>:d    {Compacted}        // $5
(W)     mul (8|M8)               acc0.0<1>:d   r5.4<0;1,0>:d     r9.0<2;1,0>:uw                      // $5
        mach (8|M8)              r9.0<1>:d     r5.4<0;1,0>:d     r9.0<8;8,1>:d    {Compacted}        // $7
(W)     mul (1|M0)               acc0.0<1>:d   r6.0<0;1,0>:d     r7.2<0;1,0>:uw   {Compacted,@7}     // $12
(W)     mach (1|M0)              r5.0<1>:d     r6.0<0;1,0>:d     r7.1<0;1,0>:d    {Compacted}        // $13
        add (16|M0)              r19.0<1>:d    r5.0<0;1,0>:d     r1.0<16;16,1>:uw {@1}               // $13
        add (16|M0)              r19.0<1>:d    r19.0<8;8,1>:d    r4.0<0;1,0>:d    {Compacted,@1}     // $14
        shl (16|M0)              r19.0<1>:d    r19.0<8;8,1>:d    2:w               {Compacted,@1}    // $15
        send.dc1 (16|M0)         r21      r19     null    0x0            0x04205E01           {@1,$0} // wr:2+0, rd:2; untyped surface read with x // $17
        add (16|M0)              r10.0<1>:d    r8.0<8;8,1>:d     r1.0<16;16,1>:uw {@6}               // $7
        shl (16|M0)              r12.0<1>:d    r10.0<8;8,1>:d    3:w               {Compacted,@1}    // $8
        shl (16|M0)              r25.0<1>:uw   r21.0<2;1,0>:uw   0x2:uw              {Compacted,$0.dst} // $18
        and (16|M0)              r12.0<1>:d    r12.0<8;8,1>:d    -128:w               {Compacted,@2} // $9
        add (16|M0)              a0.0<1>:uw    r25.0<16;16,1>:uw  0x1C0:uw             {@2}          // $19
(W)     mov (1|M0)               r18.2<1>:f    r12.0<0;1,0>:f                   {Compacted,@2}       // $11
(W)     send.dc0 (16|M0)         r14      r18     null    0x0            0x02484400           {@1,$1} // wr:1h+0, rd:4; oword aligned block read x8 // $11
        mov (16|M0)              r40.0<1>:d    r[a0.0]<1,0>:d                   {$1.dst}             // $20
(W)     mov (16|M0)              r30.0<1>:f    0x0:f                               {Compacted,@1}    //  (0x00000000:f); $28
        mov (16|M0)              r30.0<1>:f    r14.0<8;8,1>:f                   {Compacted}          // $29
(W)     add (8|M0)               r32.0<1>:d    r30.0<8;8,1>:d    r31.0<8;8,1>:d   {Compacted,@1}     // $30
(W)     add (4|M0)               r6.3<1>:d     r32.0<4;4,1>:d    r32.4<4;4,1>:d   {@1}               // $31
(W)     mov (8|M0)               r26.0<2>:f    r16.1<2;1,0>:f                   {Compacted}          // $21
(W)     mov (8|M0)               r26.1<2>:f    r16.0<2;1,0>:f                   {Compacted}          // $22
(W)     add (2|M0)               r5.2<1>:d     r6.3<2;2,1>:d     r6.5<2;2,1>:d    {@3}               // $32
(W)     mov (4|M0)               r28.0<1>:f    r26.4<4;4,1>:f                   {@2}                 // $23
(W)     mov (4|M0)               r28.4<1>:f    r26.0<4;4,1>:f                                        // $24
(W)     mov (4|M0)               r29.0<1>:f    r27.4<4;4,1>:f                                        // $25
(W)     mov (4|M0)               r29.4<1>:f    r27.0<4;4,1>:f                                        // $26
(W)     add (1|M0)               r5.1<1>:d     r5.2<0;1,0>:d     r5.3<0;1,0>:d    {@5}               // $33
        shl (16|M0)              r35.0<1>:d    r10.0<8;8,1>:d    2:w               {Compacted}       // $36
        add (16|M0)              r33.0<1>:d    r28.0<8;8,1>:d    r5.1<0;1,0>:d    {Compacted,@2}     // $34
        mov (16|M0)              r23.0<1>:f    r40.0<8;8,1>:f                   {Compacted}          // $20
        and (16|M0)              r35.0<1>:d    r35.0<8;8,1>:d    -64:w               {Compacted,@3}  // $37
        add (16|M0)              r33.0<1>:d    r23.0<8;8,1>:d    r33.0<8;8,1>:d   {Compacted,@2}     // $35
(W)     shr (1|M0)               r37.2<1>:ud   r35.0<0;1,0>:ud   0x4:uw              {@2}            // $38
(W)     send.dc0 (16|M0)         null     r37     r33     0x80            0x020A0300           {@1,$2} // wr:1h+2, rd:0; oword block write x4 // $40
(W)     mov (8|M0)               r127.0<1>:f   r7.0<8;8,1>:f                    {Compacted}          // $41
(W)     send.dc0 (8|M0)          r42      r7      null    0x0            0x0219E000           {$3} // wr:1h+0, rd:1; synchronized global fence flushing // $41
(W)     mov (8|M0)               null<1>:ud    r42.0<8;8,1>:ud                  {$3.dst}             //  memory fence commit; $41
(W)     send.ts (8|M0)           null     r127    null    0x0            0x02000010           {EOT,@1} // wr:1+0, rd:0; end of thread // $41


//.BankConflicts: 0
//.BankConflicts.SameBank: 0
//.BankConflicts.TwoSrc: 0
//.SIMD16ReadSuppressions: 0
//.SIMD8s: 65
//
//.RMWs: 0
//
//.accSubDef: 0
//.accSubUse: 0
//.accSubCandidateDef: 0
//.accSubCandidateUse: 0
