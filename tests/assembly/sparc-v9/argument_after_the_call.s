! 42 43 44 45
! The callee reads the word after its call, and returns past it.
	.text
	.global f
f:
	save %sp, -176, %sp
	mov %i0, %o0
	call add_word
	nop
	.word 42
	ret
	restore %o0, 0, %o0
add_word:
	ld [%o7 + 8], %o1
	add %o0, %o1, %o0
	jmp %o7 + 12
	nop
