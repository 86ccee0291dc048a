# Every branch and pull request is tested against PostgreSQL. main goes to staging, and a v* tag to production.
version: 1

build:
  image:
    from: node:22
  env:
    npm_config_cache: /cache/npm
  cache:
    - name: npm
      path: /cache/npm
  services:
    - name: db
      image: postgres:17
      env:
        POSTGRES_PASSWORD: test
      ready: pg_isready -h 127.0.0.1
  steps:
    - name: install
      run: npm ci
    - parallel:
        - name: lint
          run: npm run lint
        - name: test
          run: npm test
          env:
            PGHOST: db
            PGUSER: postgres
            PGPASSWORD: test
    - name: assemble
      run: npm prune --omit=dev && echo "$DYMPLOY_COMMIT" >REVISION

artifact:
  name: shop
  paths: [src, node_modules, package.json, REVISION]

deploy:
  targets:
    - name: staging
      when: { branches: [main] }
    - name: production
      when: { tags: ["v*"] }
  release:
    dir: apps/shop
    before:
      - name: migrate
        run: node src/migrate.js
        env:
          PGHOST: /var/run/postgresql
          PGDATABASE: shop
  steps:
    - name: restart
      run: sudo service shop restart
  # The old process must not pass for the new one, so the answer has to name this commit.
  check:
    run: curl -fsS localhost:4000 | grep "$DYMPLOY_COMMIT"
    attempts: 20
    interval: 1s
