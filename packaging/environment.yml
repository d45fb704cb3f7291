# What `./dev package` needs beside the toolchain, installed into .env/package on first use.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build=0.63
  - patchelf=0.19
