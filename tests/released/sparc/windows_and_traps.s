! Nothing crosses these.
! expect: 1 < 2 < 3 < 4 < 5 < 6
	mov 1, %g1
	save %sp, -176, %sp
	mov 2, %g2
	flushw
	ta 0x6d
	restore
