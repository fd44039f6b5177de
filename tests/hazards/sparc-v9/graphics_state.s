! Each field of %gsr is a register of its own.
! expect: 1 < 2 < 3; 2 free 4; 4 < 5
alignaddr %o0, %g0, %o1
faligndata %f0, %f2, %f4
alignaddrl %o2, %g0, %o3
bmask %o4, %o5, %g1
bshuffle %f6, %f8, %f10
