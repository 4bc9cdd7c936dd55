; inherits: mtr
