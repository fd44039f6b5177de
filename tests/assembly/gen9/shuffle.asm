//.kernel shuffle
//.platform SKL
//.thread_config numGRF=128, numAcc=2
//.options_string "-noschedule "
//.instCount 38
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
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Switch}      // $1
(W)     mul (1|M0)               r5.0<1>:d     r6.0<0;1,0>:d     r7.1<0;1,0>:d    {Compacted}        // $13
        add (16|M0)              r19.0<1>:d    r5.0<0;1,0>:d     r1.0<16;16,1>:uw                    // $14
        add (16|M0)              r19.0<1>:d    r19.0<8;8,1>:d    r4.0<0;1,0>:d    {Compacted}        // $15
        shl (16|M0)              r19.0<1>:d    r19.0<8;8,1>:d    2:w                                 // $16
        send (16|M0)             r21:w    r19     0xC            0x04205E01           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x // $18
        mul (16|M0)              r8.0<1>:d     r5.5<0;1,0>:d     r3.0<16;16,1>:uw                    // $3
        add (16|M0)              r8.0<1>:d     r8.0<8;8,1>:d     r2.0<16;16,1>:uw                    // $5
        mul (16|M0)              r8.0<1>:d     r5.4<0;1,0>:d     r8.0<8;8,1>:d    {Compacted}        // $6
        add (16|M0)              r10.0<1>:d    r8.0<8;8,1>:d     r1.0<16;16,1>:uw                    // $8
        shl (16|M0)              r12.0<1>:d    r10.0<8;8,1>:d    3:w                                 // $9
        and (16|M0)              r12.0<1>:d    r12.0<8;8,1>:d    -128:w                              // $10
        shl (16|M0)              r25.0<1>:uw   r21.0<2;1,0>:uw   0x2:uw                              // $19
(W)     mov (1|M0)               r18.2<1>:ud   r12.0<0;1,0>:ud                  {Compacted}          // $12
        add (16|M0)              a0.0<1>:uw    r25.0<16;16,1>:uw  0x1C0:uw                           // $20
(W)     send (16|M0)             r14:w    r18     0xA            0x02484400           // wr:1h+0, rd:4; hdc.dc0; oword aligned block read x8 // $12
        mov (16|M0)              r23.0<1>:d    r[a0.0]<1,0>:d                                        // $21
(W)     mov (16|M0)              r30.0<1>:d    0:w                                                   // $29
        mov (16|M0)              r30.0<1>:d    r14.0<8;8,1>:d                   {Compacted}          // $30
(W)     add (8|M0)               r32.0<1>:d    r30.0<8;8,1>:d    r31.0<8;8,1>:d   {Compacted}        // $31
(W)     add (4|M0)               r6.3<1>:d     r32.0<4;4,1>:d    r32.4<4;4,1>:d                      // $32
(W)     mov (8|M0)               r26.0<2>:d    r16.1<2;1,0>:d                                        // $22
(W)     mov (8|M0)               r26.1<2>:d    r16.0<2;1,0>:d                                        // $23
(W)     add (2|M0)               r5.2<1>:d     r6.3<2;2,1>:d     r6.5<2;2,1>:d                       // $33
(W)     mov (4|M0)               r28.0<1>:d    r26.4<4;4,1>:d                   {Compacted}          // $24
(W)     mov (4|M0)               r28.4<1>:d    r26.0<4;4,1>:d                   {Compacted}          // $25
(W)     mov (4|M0)               r29.0<1>:d    r27.4<4;4,1>:d                   {Compacted}          // $26
(W)     mov (4|M0)               r29.4<1>:d    r27.0<4;4,1>:d                   {Compacted}          // $27
(W)     add (1|M0)               r5.1<1>:d     r5.2<0;1,0>:d     r5.3<0;1,0>:d                       // $34
        shl (16|M0)              r35.0<1>:d    r10.0<8;8,1>:d    2:w                                 // $37
        add (16|M0)              r33.0<1>:d    r28.0<8;8,1>:d    r5.1<0;1,0>:d    {Compacted}        // $35
        and (16|M0)              r35.0<1>:d    r35.0<8;8,1>:d    -64:w                               // $38
        add (16|M0)              r33.0<1>:d    r23.0<8;8,1>:d    r33.0<8;8,1>:d   {Compacted}        // $36
(W)     shr (1|M0)               r37.2<1>:ud   r35.0<0;1,0>:ud   0x4:uw                              // $39
(W)     sends (16|M0)            null:uw  r37     r33     0x8A            0x020A0300           // wr:1h+2, rd:0; hdc.dc0; oword block write x4 // $41
(W)     mov (8|M0)               r127.0<1>:ud  r7.0<8;8,1>:ud                   {Compacted}          // $42
(W)     send (8|M0)              null     r127    0x27            0x02000010           {EOT} // wr:1+0, rd:0; spawner; end of thread // $42
// Bank Conflict Statistics: 
// -- GOOD: 0
// --  BAD: 0
// --   OK: 0
//.accSubDef: 0
//.accSubUse: 0
//.accSubCandidateDef: 0
//.accSubCandidateUse: 0
