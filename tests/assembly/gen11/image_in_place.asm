//.kernel image_in_place
//.platform ICLLP
//.thread_config numGRF=128, numAcc=2
//.options_string "-noschedule "
//.instCount 66
//.RA type	TRIVIAL_RA


// .inputs
// +----------+----------+--------+----------+------------+
// | id       | type     |  bytes | at       | class      |
// +----------+----------+--------+----------+------------+
// | V0038    | :w x 16  |     32 | r1       | general    |
// | V0039    | :w x 16  |     32 | r2       | general    |
// | V0040    | :w x 16  |     32 | r3       | general    |
// | V0041    | :w x 16  |     32 | r4       | general    |
// | V0042    | :w x 16  |     32 | r5       | general    |
// | V0043    | :w x 16  |     32 | r6       | general    |
// | V0036    | :d x 8   |     32 | r7       | general    |
// | V0037    | :d x 3   |     12 | r8       | general    |
// +----------+----------+--------+----------+------------+


// B000: Preds:{},  Succs:{}
_main:
(W)     mov (8|M0)               r5.0<1>:ud    r0.0<1;1,0>:ud                                        // $1
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Switch}      // $1
(W)     mul (1|M0)               acc0.0<1>:d   r8.0<0;1,0>:d     r5.2<0;1,0>:uw                      // $2
(W)     mach (1|M0)              r6.0<1>:d     r8.0<0;1,0>:d     r5.1<0;1,0>:d    {Compacted}        // $5
(W)     mul (1|M0)               acc0.0<1>:d   r8.1<0;1,0>:d     r5.12<0;1,0>:uw                     // $9
(W)     mach (1|M0)              r17.0<1>:d    r8.1<0;1,0>:d     r5.6<0;1,0>:d                       // $12
        add (16|M0)              r9.0<1>:d     r6.0<0;1,0>:d     r1.0<16;16,1>:uw                    // $5
        add (16|M0)              r18.0<1>:d    r17.0<0;1,0>:d    r3.0<16;16,1>:uw                    // $12
        add (16|M0)              r13.0<1>:d    r9.0<8;8,1>:d     r7.0<0;1,0>:d    {Compacted}        // $7
        add (16|M0)              r22.0<1>:d    r18.0<8;8,1>:d    r7.1<0;1,0>:d    {Compacted}        // $14
        sends (16|M0)            r26:w    r13     r22     0x82            0x0485A000           // wr:2+2, rd:8; sampler; simd16 sample load with lod forced to 0 using sampler index 0 // $17
        add (16|M16)             r11.0<1>:d    r6.0<0;1,0>:d     r2.0<16;16,1>:uw                    // $6
        add (16|M16)             r20.0<1>:d    r17.0<0;1,0>:d    r4.0<16;16,1>:uw                    // $13
        add (16|M16)             r15.0<1>:d    r11.0<8;8,1>:d    r7.0<0;1,0>:d                       // $8
        add (16|M16)             r24.0<1>:d    r20.0<8;8,1>:d    r7.1<0;1,0>:d                       // $15
(W)     mov (1|M0)               null<1>:ud    r26.0<0;1,0>:ud                  {Compacted}          // $18
(W)     mov (1|M0)               null<1>:ud    tm0.0<0;1,0>:ud                                       // $19
        sends (16|M16)           r34:w    r15     r24     0x82            0x0485A000           // wr:2+2, rd:8; sampler; simd16 sample load with lod forced to 0 using sampler index 0 // $21
(W)     mov (1|M16)              null<1>:ud    r34.0<0;1,0>:ud                                       // $22
(W)     mov (1|M16)              null<1>:ud    tm0.0<0;1,0>:ud                                       // $23
        add (16|M0)              r42.0<1>:d    r13.0<8;8,1>:d    1:w                                 // $24
        add (16|M0)              r46.0<1>:d    r22.0<8;8,1>:d    1:w                                 // $26
        sends (16|M0)            r50:w    r42     r46     0x82            0x0485A000           // wr:2+2, rd:8; sampler; simd16 sample load with lod forced to 0 using sampler index 0 // $29
        add (16|M16)             r44.0<1>:d    r15.0<8;8,1>:d    1:w                                 // $25
        add (16|M16)             r48.0<1>:d    r24.0<8;8,1>:d    1:w                                 // $27
(W)     mov (1|M0)               null<1>:ud    r50.0<0;1,0>:ud                  {Compacted}          // $30
(W)     mov (1|M0)               null<1>:ud    tm0.0<0;1,0>:ud                                       // $31
        sends (16|M16)           r58:w    r44     r48     0x82            0x0485A000           // wr:2+2, rd:8; sampler; simd16 sample load with lod forced to 0 using sampler index 0 // $33
(W)     mov (1|M16)              null<1>:ud    r58.0<0;1,0>:ud                                       // $34
(W)     mov (1|M16)              null<1>:ud    tm0.0<0;1,0>:ud                                       // $35
        add (16|M0)              r66.0<1>:d    r26.0<8;8,1>:d    r50.0<8;8,1>:d   {Compacted}        // $36
        add (16|M16)             r68.0<1>:d    r34.0<8;8,1>:d    r58.0<8;8,1>:d                      // $37
        add (16|M0)              r70.0<1>:d    r28.0<8;8,1>:d    r52.0<8;8,1>:d   {Compacted}        // $38
        add (16|M16)             r72.0<1>:d    r36.0<8;8,1>:d    r60.0<8;8,1>:d                      // $39
        add (16|M0)              r74.0<1>:d    r30.0<8;8,1>:d    r54.0<8;8,1>:d   {Compacted}        // $40
        add (16|M16)             r76.0<1>:d    r38.0<8;8,1>:d    r62.0<8;8,1>:d                      // $41
        add (16|M0)              r78.0<1>:d    r32.0<8;8,1>:d    r56.0<8;8,1>:d   {Compacted}        // $42
        add (16|M16)             r80.0<1>:d    r40.0<8;8,1>:d    r64.0<8;8,1>:d                      // $43
        mov (8|M0)               r83.0<1>:f    r66.0<8;8,1>:f                   {Compacted}          // $44
        mov (8|M0)               r84.0<1>:f    r70.0<8;8,1>:f                   {Compacted}          // $45
        mov (8|M0)               r85.0<1>:f    r74.0<8;8,1>:f                   {Compacted}          // $46
        mov (8|M0)               r86.0<1>:f    r78.0<8;8,1>:f                   {Compacted}          // $47
        mov (8|M0)               r82.0<1>:f    r22.0<8;8,1>:f                   {Compacted}          // $49
        sends (8|M0)             null:ud  r13     r82     0x14C            0x02035000           // wr:1+5, rd:0; hdc.dc1; typed surface write with xyzw; u // $49
        mov (8|M8)               r88.0<1>:f    r67.0<8;8,1>:f                   {Compacted}          // $50
        mov (8|M8)               r89.0<1>:f    r71.0<8;8,1>:f                   {Compacted}          // $51
        mov (8|M8)               r90.0<1>:f    r75.0<8;8,1>:f                   {Compacted}          // $52
        mov (8|M8)               r91.0<1>:f    r79.0<8;8,1>:f                   {Compacted}          // $53
        mov (8|M8)               r87.0<1>:f    r23.0<8;8,1>:f                   {Compacted}          // $55
        sends (8|M8)             null:ud  r14     r87     0x14C            0x02035000           // wr:1+5, rd:0; hdc.dc1; typed surface write with xyzw; u // $55
        mov (8|M16)              r93.0<1>:f    r68.0<8;8,1>:f                                        // $56
        mov (8|M16)              r94.0<1>:f    r72.0<8;8,1>:f                                        // $57
        mov (8|M16)              r95.0<1>:f    r76.0<8;8,1>:f                                        // $58
        mov (8|M16)              r96.0<1>:f    r80.0<8;8,1>:f                                        // $59
        mov (8|M16)              r92.0<1>:f    r24.0<8;8,1>:f                                        // $61
        sends (8|M16)            null:ud  r15     r92     0x14C            0x02035000           // wr:1+5, rd:0; hdc.dc1; typed surface write with xyzw; u // $61
        mov (8|M24)              r98.0<1>:f    r69.0<8;8,1>:f                                        // $62
        mov (8|M24)              r99.0<1>:f    r73.0<8;8,1>:f                                        // $63
        mov (8|M24)              r100.0<1>:f   r77.0<8;8,1>:f                                        // $64
        mov (8|M24)              r101.0<1>:f   r81.0<8;8,1>:f                                        // $65
        mov (8|M24)              r97.0<1>:f    r25.0<8;8,1>:f                                        // $67
(W)     mov (8|M0)               r13.0<1>:f    r13.0<8;8,1>:f                   {Compacted}          // $67
        sends (8|M24)            null:ud  r16     r97     0x14C            0x02035000           // wr:1+5, rd:0; hdc.dc1; typed surface write with xyzw; u // $67
(W)     mov (8|M0)               r127.0<1>:f   r5.0<8;8,1>:f                    {Compacted}          // $68
(W)     mov (8|M0)               r14.0<1>:f    r14.0<8;8,1>:f                   {Compacted}          // $68
(W)     send (8|M0)              null     r127:f  0x27            0x02000010           {EOT} // wr:1+0, rd:0; spawner; end of thread // $68
// Bank Conflict Statistics: 
// -- GOOD: 0
// --  BAD: 0
// --   OK: 0
//.accSubDef: 0
//.accSubUse: 0
//.accSubCandidateDef: 0
//.accSubCandidateUse: 0
