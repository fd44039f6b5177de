! 1 2 3 4
! The call enters after the first three instructions.
	.text
	.global f
f:
	mov %o7, %g5
	call g + 12
	nop
	mov %g5, %o7
	retl
	nop
g:
	add %o0, 50, %o0
	brz %o0, g
	nop
	inc %o0
	retl
	nop
