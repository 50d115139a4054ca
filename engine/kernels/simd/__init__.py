"""Vector arithmetic and compiling: all that touches LLVM or Numba's internals."""
