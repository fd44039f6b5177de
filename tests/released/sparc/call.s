! The callee sees arguments, memory and codes, but no locals.
! expect: 1 < 3; 2 < 3; 3 then 4; 3 < 5; 6 free 3
	mov 1, %o0
	st %l1, [%l2]
	call f, 0
	mov 2, %o1
	cmp %l3, 1
	add %l4, 1, %l4
