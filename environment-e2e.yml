# The real engines, clients and peers of `./dev e2e` and `./dev bench`, installed into .env/e2e on first use.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytest
  - boto3
  - pyarrow
  - awscli
  - minio-server
  - moto
  - trino-server=434
  - opentofu
  - terraform-provider-aws
  - pyiceberg
  - pyspark
  - python-duckdb
  - postgresql
  - mysql-server
  - mysql-client
