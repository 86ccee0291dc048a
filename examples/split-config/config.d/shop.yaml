# The server's side of examples/node-postgres.
policy:
  - provider: gitea
    owner: acme
    repositories: [shop]
    branches: ["*"]
    tags: ["v*"]
    pull_requests: [main]

targets:
  staging:
    host: staging.example.com
    user: deploy
    key_file: /etc/dymploy/keys/staging
    known_hosts: /etc/dymploy/known_hosts
    allow:
      - { provider: gitea, owner: acme, repositories: [shop], branches: [main] }
  production:
    host: shop.example.com
    user: deploy
    key_file: /etc/dymploy/keys/production
    known_hosts: /etc/dymploy/known_hosts
    allow:
      - { provider: gitea, owner: acme, repositories: [shop], tags: ["v*"] }
