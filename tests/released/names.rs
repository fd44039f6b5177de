//! Every opcode, register and memory space of the released machines.

macro_rules! names {
    ($module:ident: $($opcode:ident)*; $($register:ident)*; $($space:ident)*) => {
        #[test]
        fn $module() {
            use gensched::machines::$module::{self, MACHINE, Opcode};
            assert_eq!(MACHINE.name(), stringify!($module).replace('_', "-"));
            // An alias is a constant, and must stay usable as a pattern.
            $(assert!(matches!(Opcode::$opcode, Opcode::$opcode));)*
            $(assert_eq!($module::$register(0).value_index(), None);)*
            $(assert_eq!(MACHINE.register(stringify!($space)), Some($module::$space()));)*
        }
    };
}

names! { gen7:
    Add And Asr Atomic Atomica64 Barrier Bfrev Brc Brd Bswap ByteGather ByteGathera64 ByteScatter
    ByteScattera64 CalcTimestamp Cbit Cmp ConvfToI64 Convi64ToF Convi64ToI ConviToI64 DwordGather
    Else Endif Eot F16to32 F32to16 F64div Fbh Fbl Fence Frc Hadd I64MulHi I64add I64and I64asr
    I64cmp I64div I64hadd I64madsat I64mul I64or I64rem I64rhadd I64satadd I64satsub I64shl I64shr
    I64sub I64xor If Ime IndirectMove Jmpi Kill Label LoadInt64Imm Lrp Lzd Mach Mad Math Mbread
    Mbwrite Mov Mul MulHi Nop Not Obread Obwrite Or PackByte PackLong Printf Read64 Read64a64
    ReadArf Rhadd Rndd Rnde Rndu Rndz Rsl Rsr Sample Sel SelCmp SelInt64 Shl Shr SimdShuffle
    SpillReg StoreProfiling SubgroupOp TypedWrite UnpackByte UnpackLong UnspillReg UntypedRead
    UntypedReada64 UntypedWrite UntypedWritea64 UpsampleLong Vme Wait While WorkgroupOp Write64
    Write64a64 Xor;
    a acc cr f ip n null r sr tm;
    global scratch
}

names! { gen8:
    Add Addc And Asr AtomicGlobal AtomicSlm AtomicTyped Avg Barrier Bfe Bfi1 Bfi2 Bfrev Brc Brd
    Break Call Calla Cbit Cmp Cmpn Cont Csel Dp2 Dp3 Dp4 Dph Else Endif Eot Fbh Fbl Fence FenceWait
    Fill Frc Goto Halt If Illegal Jmpi Join Kill Line LoadConst LoadGlobal LoadScratch LoadSlm
    LoadTyped Lrp Lzd Mac Mach Mad Madm Math MathCos MathExp MathFdiv MathIdiv MathInv MathInvm
    MathIqot MathIrem MathLog MathPow MathRsqrt MathRsqt MathRsqtm MathSin MathSqrt MathSqt Message
    Mov Movi Mul Nop Not Or Pln Ret Rndd Rnde Rndu Rndz Sad2 Sada2 Sample Sel Send Sendc Shl Shr
    Smov Spill StoreGlobal StoreScratch StoreSlm StoreTyped Subb Wait While Xor;
    a acc ce cr dbg f fc ip mme msg n null r sp sr tdr tm;
    constant global scratch slm
}

names! { gen9:
    Add Addc And Asr AtomicGlobal AtomicSlm AtomicTyped Avg Barrier Bfe Bfi1 Bfi2 Bfrev Brc Brd
    Break Call Calla Cbit Cmp Cmpn Cont Csel Dp2 Dp3 Dp4 Dph Else Endif Eot Fbh Fbl Fence FenceWait
    Fill Frc Goto Halt If Illegal Jmpi Join Kill Line LoadConst LoadGlobal LoadScratch LoadSlm
    LoadTyped Lrp Lzd Mac Mach Mad Madm Math MathCos MathExp MathFdiv MathIdiv MathInv MathInvm
    MathIqot MathIrem MathLog MathPow MathRsqrt MathRsqt MathRsqtm MathSin MathSqrt MathSqt Message
    Mov Movi Mul Nop Not Or Pln Ret Rndd Rnde Rndu Rndz Sad2 Sada2 Sample Sel Send Sendc Sends
    Sendsc Shl Shr Smov Spill StoreGlobal StoreScratch StoreSlm StoreTyped Subb Wait While Xor;
    a acc ce cr dbg f fc ip mme msg n null r sp sr tdr tm;
    constant global scratch slm
}

names! { gen11:
    Add Addc And Asr AtomicGlobal AtomicSlm AtomicTyped Avg Barrier Bfe Bfi1 Bfi2 Bfrev Brc Brd
    Break Call Calla Cbit Cmp Cmpn Cont Csel Dp2 Dp3 Dp4 Dph Else Endif Eot Fbh Fbl Fence FenceWait
    Fill Frc Goto Halt If Illegal Jmpi Join Kill Line LoadConst LoadGlobal LoadScratch LoadSlm
    LoadTyped Lrp Lzd Mac Mach Mad Madm Math MathCos MathExp MathFdiv MathIdiv MathInv MathInvm
    MathIqot MathIrem MathLog MathPow MathRsqrt MathRsqt MathRsqtm MathSin MathSqrt MathSqt Message
    Mov Movi Mul Nop Not Or Pln Ret Rndd Rnde Rndu Rndz Rol Ror Sad2 Sada2 Sample Sel Send Sendc
    Sends Sendsc Shl Shr Smov Spill StoreGlobal StoreScratch StoreSlm StoreTyped Subb Wait While
    Xor;
    a acc ce cr dbg f fc ip mme msg n null r sp sr tdr tm;
    constant global scratch slm
}

names! { xe_lp:
    Add Addc And Asr AtomicGlobal AtomicSlm AtomicTyped Avg Barrier Bfe Bfi1 Bfi2 Bfrev Brc Brd
    Break Call Calla Cbit Cmp Cmpn Cont Csel Dp2 Dp3 Dp4 Dp4a Dph Else Endif Eot Fbh Fbl Fence
    FenceWait Fill Frc Goto Halt If Illegal Jmpi Join Kill Line LoadConst LoadGlobal LoadScratch
    LoadSlm LoadTyped Lrp Lzd Mac Mach Mad Madm Math MathCos MathExp MathFdiv MathIdiv MathInv
    MathInvm MathIqot MathIrem MathLog MathPow MathRsqrt MathRsqt MathRsqtm MathSin MathSqrt
    MathSqt Message Mov Movi Mul Nop Not Or Pln Ret Rndd Rnde Rndu Rndz Rol Ror Sad2 Sada2 Sample
    Sel Send Sendc Sends Sendsc Shl Shr Smov Spill StoreGlobal StoreScratch StoreSlm StoreTyped
    Subb Sync SyncAllrd SyncAllwr SyncBar SyncFence SyncFlush SyncHost SyncNop Wait While Xor;
    a acc ce cr dbg f fc ip mme msg n null r sp sr tdr tm;
    constant global scratch slm
}

names! { xe_hpg:
    Add Add3 Addc And Asr AtomicGlobal AtomicLsc AtomicSlm AtomicSurface AtomicTyped Avg Barrier
    Bfe Bfi1 Bfi2 Bfn Bfrev Brc Brd Break Call Calla Cbit Cmp Cmpn Cont Csel Dp2 Dp3 Dp4 Dp4a Dpas
    Dpasw Dph Else Endif Eot Fbh Fbl Fence FenceWait Fill Frc Goto Halt If Illegal Jmpi Join Kill
    Line LoadConst LoadGlobal LoadLsc LoadLscCached LoadScratch LoadSlm LoadSurface
    LoadSurfaceCached LoadTyped Lrp Lzd Mac Mach Mad Madm Math MathCos MathExp MathFdiv MathIdiv
    MathInv MathInvm MathIqot MathIrem MathLog MathPow MathRsqrt MathRsqt MathRsqtm MathSin
    MathSqrt MathSqt Message Mov Movi Mul Nop Not Or Pln Ret Rndd Rnde Rndu Rndz Rol Ror Sad2 Sada2
    Sample Sel Send Sendc Sends Sendsc Shl Shr Smov Spill StoreGlobal StoreLsc StoreScratch
    StoreSlm StoreSurface StoreTyped Subb Sync SyncAllrd SyncAllwr SyncBar SyncFence SyncFlush
    SyncHost SyncNop Wait While Xor;
    a acc ce cr dbg f fc ip mme msg n null r sp sr tdr tm;
    constant global scratch slm
}

names! { xe_hpc:
    Add Add3 Addc And Asr AtomicGlobal AtomicLsc AtomicSlm AtomicSurface AtomicTyped Avg Barrier
    Bfe Bfi1 Bfi2 Bfn Bfrev Brc Brd Break Call Calla Cbit Cmp Cmpn Cont Csel Dp2 Dp3 Dp4 Dp4a Dpas
    Dpasw Dph Else Endif Eot Fbh Fbl Fence FenceWait Fill Frc Goto Halt If Illegal Jmpi Join Kill
    Line LoadConst LoadGlobal LoadLsc LoadLscCached LoadScratch LoadSlm LoadSurface
    LoadSurfaceCached LoadTyped Lrp Lzd Mac Mach Macl Mad Madm Math MathCos MathExp MathFdiv
    MathIdiv MathInv MathInvm MathIqot MathIrem MathLog MathPow MathRsqrt MathRsqt MathRsqtm
    MathSin MathSqrt MathSqt Message Mov Movi Mul Nop Not Or Pln Ret Rndd Rnde Rndu Rndz Rol Ror
    Sad2 Sada2 Sample Sel Send Sendc Sends Sendsc Shl Shr Smov Spill Srnd StoreGlobal StoreLsc
    StoreScratch StoreSlm StoreSurface StoreTyped Subb Sync SyncAllrd SyncAllwr SyncBar SyncFence
    SyncFlush SyncHost SyncNop Wait While Xor;
    a acc ce cr dbg f fc ip mme msg n null r sp sr tdr tm;
    constant global scratch slm
}

names! { sparc_v9:
    Add Addc Addcc Addccc Addx Addxcc And Andcc Andn Andncc B Ba Bcc Bclr Bcs Be Beq Bg Bge Bgeu
    Bgt Bgu Bl Ble Bleu Blt Blu Bn Bne Bneg Bnz Bpos Bre Brgez Brgz Brlez Brlz Brne Brnz Brz Bset
    Btog Btst Bvc Bvs Bz Call Cas Casa Casl Casx Casxa Casxl Clr ClrMemory Clrb Clrh Clruw Clrx Cmp
    Dec Deccc Fabsd Fabsq Fabss Faddd Faddq Fadds Fand Fandnot1 Fandnot1s Fandnot2 Fandnot2s Fands
    Fb Fba Fbe Fbg Fbge Fbl Fble Fblg Fbn Fbne Fbnz Fbo Fbu Fbue Fbug Fbuge Fbul Fbule Fbz Fcmpd
    Fcmped Fcmpeq Fcmpes Fcmpq Fcmps Fdivd Fdivq Fdivs Fdmulq Fdtoi Fdtoq Fdtos Fdtox Fitod Fitoq
    Fitos Flush Flushw Fmovd Fmovda Fmovdcc Fmovdcs Fmovde Fmovdeq Fmovdg Fmovdge Fmovdgeu Fmovdgt
    Fmovdgu Fmovdl Fmovdle Fmovdleu Fmovdlg Fmovdlt Fmovdlu Fmovdn Fmovdne Fmovdneg Fmovdnz Fmovdo
    Fmovdpos Fmovdu Fmovdue Fmovdug Fmovduge Fmovdul Fmovdule Fmovdvc Fmovdvs Fmovdz Fmovq Fmovqa
    Fmovqcc Fmovqcs Fmovqe Fmovqeq Fmovqg Fmovqge Fmovqgeu Fmovqgt Fmovqgu Fmovql Fmovqle Fmovqleu
    Fmovqlg Fmovqlt Fmovqlu Fmovqn Fmovqne Fmovqneg Fmovqnz Fmovqo Fmovqpos Fmovqu Fmovque Fmovqug
    Fmovquge Fmovqul Fmovqule Fmovqvc Fmovqvs Fmovqz Fmovrde Fmovrdgez Fmovrdgz Fmovrdlez Fmovrdlz
    Fmovrdne Fmovrdnz Fmovrdz Fmovrqe Fmovrqgez Fmovrqgz Fmovrqlez Fmovrqlz Fmovrqne Fmovrqnz
    Fmovrqz Fmovrse Fmovrsgez Fmovrsgz Fmovrslez Fmovrslz Fmovrsne Fmovrsnz Fmovrsz Fmovs Fmovsa
    Fmovscc Fmovscs Fmovse Fmovseq Fmovsg Fmovsge Fmovsgeu Fmovsgt Fmovsgu Fmovsl Fmovsle Fmovsleu
    Fmovslg Fmovslt Fmovslu Fmovsn Fmovsne Fmovsneg Fmovsnz Fmovso Fmovspos Fmovsu Fmovsue Fmovsug
    Fmovsuge Fmovsul Fmovsule Fmovsvc Fmovsvs Fmovsz Fmuld Fmulq Fmuls Fnand Fnands Fnegd Fnegq
    Fnegs Fnor Fnors Fnot1 Fnot1s Fnot2 Fnot2s Fone Fones For Fornot1 Fornot1s Fornot2 Fornot2s
    Fors Fpadd16 Fpadd16s Fpadd32 Fpadd32s Fpsub16 Fpsub16s Fpsub32 Fpsub32s Fqtod Fqtoi Fqtos
    Fqtox Fsmuld Fsqrtd Fsqrtq Fsqrts Fsrc1 Fsrc1s Fsrc2 Fsrc2s Fstod Fstoi Fstoq Fstox Fsubd Fsubq
    Fsubs Fxnor Fxnors Fxor Fxors Fxtod Fxtoq Fxtos Fzero Fzeros Iflush Illtrap Inc Inccc Jmp Jmpl
    Kill Ld Lda Ldd Ldda Ldq Ldqa Ldsb Ldsba Ldsh Ldsha Ldstub Ldstuba Ldsw Ldswa Ldtw Ldub Lduba
    Lduh Lduha Lduw Lduwa Ldx Ldxa Membar Mov Mova Movcc Movcs Move Moveq Movg Movge Movgeu Movgt
    Movgu Movl Movle Movleu Movlg Movlt Movlu Movn Movne Movneg Movnz Movo Movpos Movre Movrgez
    Movrgz Movrlez Movrlz Movrne Movrnz Movrz Movu Movue Movug Movuge Movul Movule Movvc Movvs Movz
    Mulscc Mulx Neg Nop Not Or Orcc Orn Orncc Popc Prefetch Prefetcha Rd Restore Ret Retl Rett
    Return Save Sdiv Sdivcc Sdivx Set Sethi Setsw Setuw Setx Signx Sll Sllx Smul Smulcc Sra Srax
    Srl Srlx St Sta Stb Stba Stbar Std Stda Sth Stha Stq Stqa Stsb Stsh Stsw Sttw Stub Stuh Stuw
    Stw Stwa Stx Stxa Sub Subc Subcc Subccc Subx Subxcc Swap Swapa Ta Taddcc Taddcctv Tcc Tcs Te
    Teq Tg Tge Tgeu Tgt Tgu Tl Tle Tleu Tlt Tlu Tn Tne Tneg Tnz Tpos Tst Tsubcc Tsubcctv Tvc Tvs Tz
    Udiv Udivcc Udivx Umul Umulcc Unimp Wr Xnor Xnorcc Xor Xorcc;
    asi asr cc ccr d f fcc fenv fp fprs fsr g gsr i icc l o pc q r sp stick tick xcc y;
    memory
}
