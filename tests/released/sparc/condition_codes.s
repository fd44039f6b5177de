! Codes, carry and %y are operands that no one names.
! expect: 1 < 2 < 3; 4 < 5; 4 free 1
	addcc %o0, %o1, %o2
	addx %o3, 0, %o4
	cmp %o5, 1
	smul %l0, %l1, %l2
	rd %y, %l3
