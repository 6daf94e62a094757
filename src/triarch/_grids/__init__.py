"""Declares, builds, verifies and records which kernels need a uniform grid."""
