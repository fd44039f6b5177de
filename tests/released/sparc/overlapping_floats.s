! A double covers two singles, and a quad four.
! expect: 1 < 2; 1 < 3; 4 free 1
	faddd %f8, %f10, %f2
	fmovs %f3, %f20
	fmovq %f0, %f24
	fmovs %f4, %f21
