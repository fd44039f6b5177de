! 7 8 9 11
! Each entry has a label, but is reached by its size.
	.text
	.global f
f:
	set first, %g1
	mulx %o0, 12, %o0
	jmp %g1 + %o0
	nop
first:
	mov 7, %o0
	retl
	nop
second:
	mov 8, %o0
	retl
	nop
third:
	mov 9, %o0
	retl
	nop
fourth:
	mov 11, %o0
	retl
	nop
