# One artifact on three machines, two at a time. After a failure no further machine starts.
version: 1

build:
  image:
    from: node:22
  steps:
    - run: npm ci
    - run: npm run build

artifact:
  paths: [dist]

deploy:
  when: { branches: [main] }
  max_parallel: 2
  targets:
    - name: web-1
      env: { SERVICE: shop }
    - name: web-2
      env: { SERVICE: shop }
    - name: worker
      env: { SERVICE: shop-worker }
      release_dir: apps/shop-worker
  release:
    dir: apps/shop
    strip: 1
  steps:
    - run: sudo systemctl restart "$SERVICE"
  check:
    run: systemctl is-active "$SERVICE"
