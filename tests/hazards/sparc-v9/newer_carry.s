! expect: 1 < 2 < 3; 2 free 4
addcc %o0, %o1, %o2
addxc %o3, %o4, %o5
edge8 %l0, %l1, %l2
edge8n %l3, %l4, %l5
