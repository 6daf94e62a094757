"""What the backends share: finding and probing compilers, and reading ELF files."""
