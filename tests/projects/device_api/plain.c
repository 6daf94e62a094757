#if defined(__cplusplus) || defined(__CUDACC__) || defined(__HIP__) || defined(_OPENMP) || \
    defined(TRIARCH_DEVICE_CPU)
#error "a device flag reached a C source"
#endif

int plain(void) {
  return 0;
}
