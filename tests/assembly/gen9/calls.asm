//.kernel calls
//.platform SKL
//.thread_config numGRF=128, numAcc=2
//.options_string "-noschedule "
//.instCount 32
//.RA type	GRAPH_COLORING_RR_RA


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0039    | :w x 16  |     32 | r1       | general    |
// | V0040    | :w x 16  |     32 | r2       | general    |
// | V0041    | :w x 16  |     32 | r3       | general    |
// | V0037    | :d x 8   |     32 | r4       | general    |
// | V0057    | :uq      |      8 | r5       | general    |
// | V0034    | :uq      |      8 | r5+8     | general    |
// | V0042    | :d       |      4 | r5+16    | general    |
// | V0038    | :d x 3   |     12 | r5+20    | general    |
// +----------+----------+--------+----------+------------+


// B000: [CALL],  Preds:{},  Succs:{B003}
_main:
(W)     mov (8|M0)               r6.0<1>:ud    r0.0<1;1,0>:ud                                        // $1
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Switch}      // $1
(W)     mul (1|M0)               r5.0<1>:d     r5.5<0;1,0>:d     r6.1<0;1,0>:d                       // $2
        mov (8|M0)               r7.0<1>:d     r1.0<8;8,1>:uw                                        // $3
        add (8|M0)               r7.0<1>:d     r5.0<0;1,0>:d     r7.0<8;8,1>:d    {Compacted}        // $4
        add (8|M0)               r7.0<1>:d     r7.0<8;8,1>:d     r4.0<0;1,0>:d    {Compacted}        // $5
        shl (8|M0)               r10.0<1>:d    r7.0<8;8,1>:d     2:w                                 // $6
        add (8|M0)               r10.0<1>:d    r10.0<8;8,1>:d    r5.4<0;1,0>:d    {Compacted}        // $7
        send (8|M0)              r13:f    r10     0xC            0x02206C00           // wr:1+0, rd:2; hdc.dc1; untyped surface read with xy // $9
        mov (8|M0)               r15.0<1>:uq   r5.1<0;1,0>:uq                                        // $10
        mov (8|M0)               r19.0<1>:f    r13.0<8;8,1>:f                   {Compacted}          // $11
        mov (8|M0)               r18.0<1>:d    r7.0<8;8,1>:d                    {Compacted}          // $12
        call (8|M0)              r5.0:ud       shade                                                 // $13
// B001: [CALL,RETURN],  Preds:{B003},  Succs:{B003}
L168:
(W)     mov (1|M0)               null<1>:ud    r6.0<0;1,0>:ud                   {Switch}             // 
// _calls_k0_0_:
        mov (8|M0)               r20.0<1>:f    r17.0<8;8,1>:f                   {Compacted}          // $14
        shl (8|M0)               r7.0<1>:d     r7.0<8;8,1>:d     1:w                                 // $15
        mov (8|M0)               r15.0<1>:uq   r5.1<0;1,0>:uq                                        // $16
        mov (8|M0)               r19.0<1>:f    r14.0<8;8,1>:f                   {Compacted}          // $17
        mov (8|M0)               r18.0<1>:d    r7.0<8;8,1>:d                    {Compacted}          // $18
        call (8|M0)              r5.0:ud       shade                                                 // $19
// B002: [RETURN],  Preds:{B003},  Succs:{}
L256:
(W)     mov (1|M0)               null<1>:ud    r6.0<0;1,0>:ud                   {Switch}             // 
// _calls_k0_1_:
        add (8|M0)               r3.0<1>:f     r20.0<8;8,1>:f    r17.0<8;8,1>:f   {Compacted}        // $21
        sends (8|M0)             null:ud  r10     r3      0x4C            0x02026E00           // wr:1+1, rd:0; hdc.dc1; untyped surface write with x // $23
(W)     mov (8|M0)               r112.0<1>:ud  r6.0<8;8,1>:ud                   {Compacted}          // $24
(W)     send (8|M0)              null     r112    0x27            0x02000010           {EOT} // wr:1+0, rd:0; spawner; end of thread // $24
// B003: [INIT,EXIT],  Preds:{B001, B000},  Succs:{B001, B002}
shade:
(W)     mov (1|M0)               null<1>:ud    r6.0<0;1,0>:ud                   {Switch}             // $27
        shl (8|M0)               r8.0<1>:q     r18.0<8;8,1>:d    2:w                                 // $27
        add (8|M0)               r8.0<1>:q     r8.0<4;4,1>:q     r15.0<4;4,1>:q                      // $28
        send (8|M0)              r11:f    r8:uq   0xC            0x042405FF           // wr:2+0, rd:2; hdc.dc1; a64 dword gathering read // $29
        math.pow (8|M0)          r2.0<1>:f     r19.0<8;8,1>:f    r11.0<8;8,1>:f   {Compacted}        // $30
        math.fdiv (8|M0)         r17.0<1>:f    r2.0<8;8,1>:f     r12.0<8;8,1>:f   {Compacted}        // $31
        ret (8|M0)                           r5.0:ud                                                 // $33
// Bank Conflict Statistics: 
// -- GOOD: 0
// --  BAD: 0
// --   OK: 0
//.accSubDef: 0
//.accSubUse: 0
//.accSubCandidateDef: 0
//.accSubCandidateUse: 0
