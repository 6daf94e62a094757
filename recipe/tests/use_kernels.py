from array import array

from triarch import kernels

assert list(kernels.argsort(array("d", [3, 1, 2]))) == [1, 2, 0]
