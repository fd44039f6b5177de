//.kernel calls
//.platform PVCXT
//.thread_config numGRF=128, numAcc=4, numSWSB=16
//.options_string "-noschedule "
//.instCount 50
//.RA type	GRAPH_COLORING_RR_RA


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0040    | :w x 16  |     32 | r1       | general    |
// | V0041    | :w x 16  |     32 | r2       | general    |
// | V0042    | :w x 16  |     32 | r3       | general    |
// | V0038    | :d x 8   |     32 | r4       | general    |
// | V0034    | :uq      |      8 | r4+32    | general    |
// | V0035    | :uq      |      8 | r4+40    | general    |
// | V0039    | :d x 3   |     12 | r4+48    | general    |
// +----------+----------+--------+----------+------------+


// B000: Preds:{},  Succs:{B001}
per_thread_prolog:
(W)     mov (16|M0)              r127.0<1>:ud  0x0:ud                                                // 
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud                       // 
(W)     and (1|M0)               r127.0<1>:uw  r0.4<0;1,0>:uw    0xFF:uw                             // 
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x40:uw              {I@2}          // 
(W)     mad (1|M0)               r127.0<1>:ud  r127.2<0;0>:ud    r127.0<0;0>:uw    0xC0:uw              {I@1} // 
        load.ugm.d32x32t.a32.ca.ca (1|M0)  r1:2 bti[255][r127:1]   {A@1,$0} // ex_desc:0xFF000000; desc:0x6228E500 // $39
(W)     add (1|M0)               r127.0<1>:ud  r127.0<0;1,0>:ud  0x80:uw              {$0.src}       // 
        load.ugm.d32x16t.a32.ca.ca (1|M0)  r3:1 bti[255][r127:1]   {A@1,$1} // ex_desc:0xFF000000; desc:0x6218D500 // $39
// B001: Preds:{B000},  Succs:{B002}
// cross_thread_prolog:
(W)     and (1|M0)               r127.0<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud              {$1.src} // 
        load.ugm.d32x16t.a32.ca.ca (1|M0)  r4:1 bti[255][r127:1]   {I@1,$2} // ex_desc:0xFF000000; desc:0x6218D500 // $39
// B002: [CALL],  Preds:{B001},  Succs:{B005}
// _main:
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Compacted,A@1} // $1
(W)     mul (1|M0)               acc0.0<1>:d   r4.12<0;1,0>:d    r0.2<0;1,0>:uw   {Compacted,A@1,$2.dst} // $2
(W)     macl (1|M0)              r2.0<1>:d     r4.12<0;1,0>:d    r0.1<0;1,0>:d    {Compacted,$0.dst} // $4
        add3 (16|M0)             r23.0<1>:d    r2.0<0;0>:d       r1.0<1;0>:uw      r4.0<0>:d        {I@1} // $4
        mov (16|M0)              r6.0<2>:ud    r23.0<1;1,0>:ud                  {Compacted,I@1}      // $6
        shl (16|M0)              r14.0<1>:q    r6.0<2;1,0>:d     2:w               {Compacted,I@1}   // $6
        add (16|M0)              r26.0<1>:q    r14.0<1;1,0>:q    r4.4<0;1,0>:q    {Compacted,I@1}    // $7
        load.ugm.d32x2.a64 (16|M0)  r21:2       [r26:2]            {I@1,$3} // ex_desc:0x0; desc:0x4201580 // $8
        mov (16|M0)              r24.0<1>:uq   r4.5<0;1,0>:uq                   {Compacted}          // $9
        mov (16|M0)              r30.0<1>:f    r21.0<1;1,0>:f                   {Compacted,$3.dst}   // $10
        mov (16|M0)              r29.0<1>:f    r23.0<1;1,0>:f                   {Compacted}          // $11
        call (16|M0)             r4.2          shade                            {A@1,$1.dst}         // $12
// B003: [CALL,RETURN],  Preds:{B005},  Succs:{B005}
_calls_k0_0_:
        mov (16|M0)              r33.0<1>:ud   r28.0<1;1,0>:ud                  {Compacted}          // $13
        shl (16|M0)              r29.0<1>:d    r23.0<1;1,0>:d    1:w               {Compacted,F@1}   // $14
        mov (16|M0)              r24.0<1>:uq   r4.5<0;1,0>:uq                   {Compacted}          // $15
        mov (16|M0)              r30.0<1>:f    r22.0<1;1,0>:f                   {Compacted}          // $16
        call (16|M0)             r4.2          shade                            {A@1}                // $18
// B004: [RETURN],  Preds:{B005},  Succs:{}
_calls_k0_1_:
        add (16|M0)              r12.0<1>:f    r33.0<1;1,0>:f    r28.0<1;1,0>:f   {Compacted,I@4}    // $20
        store.ugm.d32.a64 (16|M0)  [r26:2]      r12:1              {F@1,$4} // ex_desc:0x0; desc:0x4000584 // $21
(W)     mov (16|M0)              r112.0<1>:f   r0.0<1;1,0>:f                    {Compacted}          // $22
(W)     send.gtwy (8|M0)         null     r112    null:0  0x0            0x02000010           {EOT,F@1} // wr:1+0, rd:0; end of thread // $22
// B005: [INIT,EXIT],  Preds:{B003, B002},  Succs:{B003, B004}
shade:
        sync.nop                             null                             {Compacted,I@3}        // $25
        mov (16|M0)              r2.0<2>:ud    r29.0<1;1,0>:ud                  {Compacted,$1.dst}   // $25
        shl (16|M0)              r10.0<1>:q    r2.0<2;1,0>:d     2:w               {Compacted,I@1}   // $25
        add (16|M0)              r8.0<1>:q     r10.0<1;1,0>:q    r24.0<1;1,0>:q   {Compacted,I@1}    // $26
        load.ugm.d32x2.a64 (16|M0)  r17:2       [r8:2]             {I@1,$5} // ex_desc:0x0; desc:0x4201580 // $27
        math.log (16|M0)         r20.0<1>:f    (abs)r30.0<1;1,0>:f                                   // $28
        sync.nop                             null                             {Compacted,M@1}        // $28
        mul (16|M0)              r20.0<1>:f    r20.0<1;1,0>:f    r17.0<1;1,0>:f   {Compacted,$5.dst} // $28
        math.exp (16|M0)         r32.0<1>:f    r20.0<1;1,0>:f                   {F@1}                // $28
        and (16|M0)   (eq)f0.1   r31.0<1>:d    r18.0<1;1,0>:d    2139095040:d                        // $29
(W)     mov (1|M0)               r4.0<1>:f     0x4F800000:f                               {Compacted} // $31
(f0.1)  sel (16|M0)              r19.0<1>:f    r4.0<0;1,0>:f     0x3F800000:f               {F@1}    // $31
        cmp (16|M0)   (ge)f0.0   null<1>:d     r31.0<1;1,0>:ud   0x64000000:ud              {I@1}    // $32
(f0.0)  mov (16|M0)              r19.0<1>:f    0x2F800000:f                               {Compacted} // $33
        mul (16|M0)              r16.0<1>:f    r18.0<1;1,0>:f    r19.0<1;1,0>:f   {Compacted,F@1}    // $34
        math.inv (16|M0)         r16.0<1>:f    r16.0<1;1,0>:f                   {F@1}                // $35
        mul (16|M0)              acc0.0<1>:f   r16.0<1;1,0>:f    r32.0<1;1,0>:f   {Compacted,M@1}    // $36
        mul (16|M0)              r28.0<1>:f    acc0.0<1;1,0>:f   r19.0<1;1,0>:f                      // $37
        ret (16|M0)                          r4.2                             {A@1}                  // $39


//.BankConflicts: 0
//.BankConflicts.SameBank: 0
//.BankConflicts.TwoSrc: 0
//.SIMD32ReadSuppressions: 0
//.SIMD16s: 58
//
//.RMWs: 0
//
//.accSubDef: 1
//.accSubUse: 1
//.accSubCandidateDef: 1
//.accSubCandidateUse: 1
