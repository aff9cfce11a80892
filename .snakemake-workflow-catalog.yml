usage:
  mandatory-flags:
    desc: >-
      Install the library first, by `pip install .` in a clone. With these flags an upgrade runs
      again only the jobs whose results it changes.
    flags: --rerun-triggers mtime input params
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: false
