# Packages the files that build.py has staged beside a copy of this, with the two variables filled in.
package:
  name: limno
  version: "$version"

source:
  path: staged

build:
  script: cp -R bin lib share "$$PREFIX"
  dynamic_linking:
    binary_relocation: false  # Their search paths are relative already.
    missing_dso_allowlist: ["*"]  # There is no host environment to look in.

requirements:
  run: $requirements

about:
  summary: Finds the tables in a data lake, and serves them over the AWS Glue API
  license: Apache-2.0
  license_file: share/licenses/limno/LICENSE
