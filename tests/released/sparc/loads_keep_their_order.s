! The first may be an acquire.
! expect: 1 < 2 < 3 < 4; 5 free 3
	lduw [%o0], %l0
	lduw [%o1], %l1
	membar #StoreLoad
	cas [%o2], %l2, %l3
	mov 1, %l4
