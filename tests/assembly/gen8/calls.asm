//.kernel calls
//.platform BDW
//.thread_config numGRF=128, numAcc=2
//.options_string "-noschedule "
//.instCount 31
//.RA type	GRAPH_COLORING_RR_RA


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0040    | :w x 16  |     32 | r1       | general    |
// | V0041    | :w x 16  |     32 | r2       | general    |
// | V0042    | :w x 16  |     32 | r3       | general    |
// | V0038    | :d x 8   |     32 | r4       | general    |
// | V0034    | :uq      |      8 | r5       | general    |
// | V0035    | :uq      |      8 | r5+8     | general    |
// | V0039    | :d x 3   |     12 | r5+16    | general    |
// +----------+----------+--------+----------+------------+


// B000: [CALL],  Preds:{},  Succs:{B003}
_main:
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Switch}      // $1
(W)     mul (1|M0)               r5.4<1>:d     r5.4<0;1,0>:d     r0.1<0;1,0>:d                       // $2
        add (8|M0)               r2.0<1>:d     r5.4<0;1,0>:d     r1.0<8;8,1>:uw                      // $4
        add (8|M0)               r14.0<1>:d    r2.0<8;8,1>:d     r4.0<0;1,0>:d    {Compacted}        // $5
        mov (8|M0)               r3.0<1>:q     r14.0<8;8,1>:d                                        // $6
        shl (8|M0)               r3.0<1>:q     r3.0<4;4,1>:q     2:w                                 // $7
        add (8|M0)               r3.0<1>:q     r3.0<4;4,1>:q     r5.0<0;1,0>:q                       // $8
        send (8|M0)              r12:f    r3:f    0xC            0x042405FF           // wr:2+0, rd:2; hdc.dc1; a64 dword gathering read // $9
        mov (8|M0)               r15.0<1>:uq   r5.1<0;1,0>:uq                                        // $10
        mov (8|M0)               r19.0<1>:f    r12.0<8;8,1>:f                   {Compacted}          // $11
        mov (8|M0)               r18.0<1>:d    r14.0<8;8,1>:d                   {Compacted}          // $12
        call (8|M0)              r5.0:ud       shade                                                 // $13
// B001: [CALL,RETURN],  Preds:{B003},  Succs:{B003}
L168:
(W)     mov (1|M0)               null<1>:ud    r0.0<0;1,0>:ud                   {Switch}             // 
// _calls_k0_0_:
        mov (8|M0)               r20.0<1>:f    r17.0<8;8,1>:f                   {Compacted}          // $14
        shl (8|M0)               r18.0<1>:d    r14.0<8;8,1>:d    1:w                                 // $15
        mov (8|M0)               r15.0<1>:uq   r5.1<0;1,0>:uq                                        // $16
        mov (8|M0)               r19.0<1>:f    r13.0<8;8,1>:f                   {Compacted}          // $17
        call (8|M0)              r5.0:ud       shade                                                 // $19
// B002: [RETURN],  Preds:{B003},  Succs:{}
L248:
(W)     mov (1|M0)               null<1>:ud    r0.0<0;1,0>:ud                   {Switch}             // 
// _calls_k0_1_:
        add (8|M0)               r7.0<1>:f     r20.0<8;8,1>:f    r17.0<8;8,1>:f   {Compacted}        // $21
        mov (8|M0)               r5.0<1>:uq    r3.0<4;4,1>:uq                                        // $22
        send (8|M0)              null     r5:f    0xC            0x060681FF           // wr:3+0, rd:0; hdc.dc1; a64 dword scattering write // $22
(W)     mov (8|M0)               r112.0<1>:ud  r0.0<8;8,1>:ud                   {Compacted}          // $23
(W)     send (8|M0)              null     r112:f  0x27            0x02000010           {EOT} // wr:1+0, rd:0; spawner; end of thread // $23
// B003: [INIT,EXIT],  Preds:{B001, B000},  Succs:{B001, B002}
shade:
(W)     mov (1|M0)               null<1>:ud    r0.0<0;1,0>:ud                   {Switch}             // $26
        shl (8|M0)               r8.0<1>:q     r18.0<8;8,1>:d    2:w                                 // $26
        add (8|M0)               r8.0<1>:q     r8.0<4;4,1>:q     r15.0<4;4,1>:q                      // $27
        send (8|M0)              r10:f    r8:f    0xC            0x042405FF           // wr:2+0, rd:2; hdc.dc1; a64 dword gathering read // $28
        math.pow (8|M0)          r1.0<1>:f     r19.0<8;8,1>:f    r10.0<8;8,1>:f   {Compacted}        // $29
        math.fdiv (8|M0)         r17.0<1>:f    r1.0<8;8,1>:f     r11.0<8;8,1>:f   {Compacted}        // $30
        ret (8|M0)                           r5.0:ud                                                 // $32
// Bank Conflict Statistics: 
// -- GOOD: 0
// --  BAD: 0
// --   OK: 0
//.accSubDef: 0
//.accSubUse: 0
//.accSubCandidateDef: 0
//.accSubCandidateUse: 0
