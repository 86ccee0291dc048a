# The server's side of examples/manifests/book.yaml.
policy:
  - { provider: gitea, owner: acme, repositories: [handbook], branches: ["*"] }

targets:
  books:
    kind: s3
    endpoint: https://s3.eu-west-1.amazonaws.com
    region: eu-west-1
    bucket: acme-books
    credentials_file: /etc/dymploy/books.credentials
    cache_control: public, max-age=300
    allow:
      - { provider: gitea, owner: acme, repositories: [handbook], branches: [main] }
