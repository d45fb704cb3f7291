# What `./dev accept` needs beside the toolchain, installed into .env/trino on first use.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - trino-server=434  # As in environment-e2e.yml.
