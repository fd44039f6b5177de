	.section ".text"
f:	save	%sp, -176, %sp	! frame
	.cfi_window_save
	sethi	%hi(_GLOBAL_OFFSET_TABLE_-8), %l7
	call	thunk
	 nop
	ldx	[%l7+.LC1], %o1; mov 1, %l0
	.loc 1 2 3
	call	g, 0
	 nop
#APP
	anything
#NO_APP
1:	fdivd	%f0, %f2, %f4
	cmp	%o0, 2 /* two */
	bne,a,pt %icc, 1b
	 mov	3, %i0
	clr	[%fp-8]
	return	%i7+8
	 nop
	.asciz	"a\"b"
