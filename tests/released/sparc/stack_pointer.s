! The frame may not be released before its last use.
! expect: 1 < 2
	ldx [%o0], %o1
	add %sp, 96, %sp
