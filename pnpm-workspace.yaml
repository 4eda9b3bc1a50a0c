packages:
  - packages/*
  - examples/*
  - bench
allowBuilds:
  esbuild: false
