packages:
  - packages/*
  - examples/*
  - bench
allowBuilds:
  esbuild: false
permissions:
  pixi.js:
    skills: false
