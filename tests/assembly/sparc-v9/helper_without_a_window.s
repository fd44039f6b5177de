! 6 21 36 51
! The helper adds to a local of its caller.
	.text
	.global f
f:
	save %sp, -176, %sp
	mulx %i0, 5, %l0
	call bump
	mov 2, %o0
	mulx %l0, 3, %l0
	ret
	restore %l0, 0, %o0
bump:
	retl
	add %l0, %o0, %l0
