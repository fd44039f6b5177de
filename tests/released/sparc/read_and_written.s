! A conditional move may keep its destination.
! expect: edge 1 2 RAW 2
	ldx [%o1], %o0
	movne %icc, 1, %o0
