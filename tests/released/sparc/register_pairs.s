! `ldd` writes two registers; %g0 is none.
! expect: 1 < 2; 3 free 4
	ldd [%o0], %o2
	mov %o3, %l0
	add %l1, 1, %g0
	add %g0, 1, %l2
