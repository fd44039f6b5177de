! 100 101 102 103
! The branch counts its way past a label and an empty slot.
	.text
	.global f
f:
	ba .+20
	nop
unused:
	add %o0, 7, %o0
	retl
	nop
	add %o0, 100, %o0
	retl
	nop
