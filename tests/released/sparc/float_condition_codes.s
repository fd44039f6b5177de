! The four are apart, and a short compare sets the first.
! expect: 1 < 3; 2 free 3
	fcmps %f0, %f1
	fcmps %fcc1, %f0, %f1
	movl %fcc0, 1, %o0
