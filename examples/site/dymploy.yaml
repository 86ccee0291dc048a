# A static site: build the pages, pack them, and switch the server to them in one rename.
version: 1

build:
  image:
    from: busybox:1
  steps:
    - name: build the pages
      run: sh build.sh
    - name: test
      run: grep -q "$DYMPLOY_SHORT_COMMIT" public/index.html

artifact:
  name: site
  paths: [public/*]

deploy:
  target: web
  release:
    dir: www/site
  check:
    run: grep -q "$DYMPLOY_SHORT_COMMIT" www/site/current/index.html
