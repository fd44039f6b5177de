! 1 2 3 4
! The offset in %gsr picks the byte.
	.text
	.global f
f:
	set bytes, %o1
	ldd [%o1], %f0
	ldd [%o1 + 8], %f2
	alignaddr %o0, %g0, %g0
	faligndata %f0, %f2, %f4
	alignaddr %g0, %g0, %g0
	std %f4, [%o1 + 16]
	ldub [%o1 + 16], %o0
	retl
	nop
	.data
	.align 8
bytes:
	.byte 1, 2, 3, 4
	.skip 20
