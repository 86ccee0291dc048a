# Tests on two versions of Node. With no artifact and no deploy, the result is the commit's status.
version: 1

build:
  image:
    from: node:24
  steps:
    - run: npm ci
    - parallel:
        - name: node 24
          run: npm test
        - name: node 22
          image: node:22
          run: npm test
    - name: lint
      run: npm run lint
      when: { paths_ignore: ["**/*.md"] }
